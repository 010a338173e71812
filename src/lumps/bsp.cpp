#include "lumps/bsp.h"

#include <fmt/format.h>

#include <algorithm>

#include "lumps/qbsp.h"
#include "lumps/vbsp.h"

namespace mapc {
namespace {

constexpr std::string_view kLitHeader("QLIT\1\0\0\0", 8);

}  // namespace

World readBsp(std::string_view bytes, const std::string& file) {
  try {
    return bytes.starts_with("VBSP") ? readVbsp(bytes) : readQbsp(bytes);
  } catch (const MapError& error) {
    const bool isTooLarge = error.diagnostic().code == "too-large";
    throw MapError(isTooLarge ? "too-large" : "damaged-file", fmt::format("cannot read the BSP: {}", error.what()),
                   {file});
  }
}

std::string writeBsp(const World& world, Runner* runner) {
  return world.family == Family::Source ? writeVbsp(world, runner) : writeQbsp(world);
}

std::optional<std::string> writeLit(const World& world) {
  const std::vector<Rgbe>& luxels = world.lighting(DynamicRange::Low).luxels;
  const auto isGrey = [](const Rgbe& luxel) { return std::ranges::count(luxel.mantissas, luxel.mantissas[0]) == 3; };
  if (world.family != Family::Quake || std::ranges::all_of(luxels, isGrey)) return std::nullopt;
  std::string bytes(kLitHeader);
  for (const Rgbe& luxel : luxels) bytes.append(luxel.mantissas.begin(), luxel.mantissas.end());
  return bytes;
}

bool readLit(std::string_view bytes, World& world) {
  std::vector<Rgbe>& luxels = world.lighting(DynamicRange::Low).luxels;
  if (!bytes.starts_with(kLitHeader) || bytes.size() != kLitHeader.size() + 3 * luxels.size()) return false;
  for (size_t i = 0; i < luxels.size(); ++i)
    std::copy_n(bytes.begin() + kLitHeader.size() + 3 * i, 3, luxels[i].mantissas.begin());
  return true;
}

}  // namespace mapc
