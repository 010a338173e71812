#include "assets/wad.h"

#include "support/bytes.h"
#include "support/files.h"
#include "support/text.h"
#include "world/miptex.h"

namespace mapc {
namespace {

constexpr uint64_t kEntryBytes = 32;
constexpr int64_t kNameBytes = 16;

}  // namespace

Wad::Wad(std::filesystem::path file) : file_(std::move(file)) {
  const std::string header = readFile(file_, 0, 12);
  if (!header.starts_with("WAD2") && !header.starts_with("WAD3"))
    throw MapError("bad-asset", "it is neither a WAD2 nor a WAD3 file");
  family_ = header[3] == '2' ? Family::Quake : Family::GoldSrc;
  const auto [count, start] = ByteReader(header, 4).read<std::array<uint32_t, 2>>();
  const std::string directory = readFile(file_, start, count * kEntryBytes);
  ByteReader in(directory);
  for (uint32_t i = 0; i < count; ++i) {
    const auto [offset, storedSize, size, kind] = in.read<std::array<uint32_t, 4>>();
    entries_.try_emplace(lowerCase(in.readName(kNameBytes)), Entry{offset, storedSize});
  }
}

std::optional<Texture> Wad::texture(const std::string& name) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) return std::nullopt;
  Texture texture = readMiptex(readFile(file_, found->second.offset, found->second.size), family_ == Family::GoldSrc);
  if (texture.mips.empty()) throw MapError("bad-asset", "it has no picture");
  texture.name = name;
  return texture;
}

std::string Wad::palette() const {
  const auto found = entries_.find("palette");
  if (found == entries_.end() || found->second.size != kPaletteBytes) return {};
  std::string bytes = readFile(file_, found->second.offset, kPaletteBytes);
  return bytes.size() == kPaletteBytes ? bytes : std::string();
}

}  // namespace mapc
