#include "lumps/vtf_header.h"

#include "support/bytes.h"

namespace mapc {

std::string writeVtfHeader(const VtfHeader& header) {
  constexpr uint32_t kHeaderBytes = 88;
  constexpr uint32_t kImageResource = 0x30;
  std::string vtf("VTF\0", 4);
  append<std::array<uint32_t, 3>>(vtf, {7, static_cast<uint32_t>(header.minorVersion), kHeaderBytes});
  append<std::array<uint16_t, 2>>(vtf, {header.size, header.size});
  append<uint32_t>(vtf, header.flags);
  append<std::array<uint16_t, 4>>(vtf, {1, 0, 0, 0});  // frames, first frame
  append<std::array<float, 3>>(vtf, header.reflectivity);
  append<std::array<float, 2>>(vtf, {0, 1});  // padding, bump scale
  append<int32_t>(vtf, header.format);
  append<uint8_t>(vtf, static_cast<uint8_t>(std::bit_width(header.size)));
  append<int32_t>(vtf, -1);  // no thumbnail
  append<uint16_t>(vtf, 0);
  append<uint16_t>(vtf, 1);  // depth
  vtf.resize(68);
  append<std::array<uint32_t, 5>>(vtf, {1, 0, 0, kImageResource, kHeaderBytes});
  return vtf;
}

}  // namespace mapc
