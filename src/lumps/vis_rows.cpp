#include "lumps/vis_rows.h"

#include <algorithm>

#include "support/bytes.h"

namespace mapc {

void compressRow(BitMatrix::ConstRow row, int columns, std::string& bytes) {
  const std::string_view plain(reinterpret_cast<const char*>(row.data()), (columns + 7) / 8);
  for (size_t at = 0; at < plain.size();) {
    bytes += plain[at];
    if (plain[at] != 0) {
      ++at;
      continue;
    }
    const size_t end = std::min({plain.find_first_not_of('\0', at), plain.size(), at + 255});
    bytes += static_cast<char>(end - at);
    at = end;
  }
}

void decompressRow(std::string_view bytes, int columns, BitMatrix::Row row) {
  ByteReader in(bytes);
  for (int column = 0; column < columns;) {
    const auto byte = in.read<uint8_t>();
    const unsigned inRow = columns - column >= 8 ? 0xFF : (1U << (columns - column)) - 1;
    row[column / 64] |= BitMatrix::Word{byte & inRow} << column % 64;
    column += 8 * (byte != 0 ? 1 : in.read<uint8_t>());
  }
}

}  // namespace mapc
