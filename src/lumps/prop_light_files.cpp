#include "lumps/prop_light_files.h"

#include <fmt/format.h>

#include "lumps/vbsp/records.h"
#include "support/bytes.h"

namespace mapc {
namespace {

constexpr int kAlignment = 512;

int aligned(size_t size) { return static_cast<int>((size + kAlignment - 1) / kAlignment * kAlignment); }

/// Light of 1 is a half, so that up to 4 fits.
char byteOf(float light) {
  static const auto kBytes = [] {
    std::array<uint8_t, 4096> bytes{};
    for (size_t i = 0; i < bytes.size(); ++i)
      bytes[i] = std::lround(127.5 * std::pow(static_cast<double>(i) / 1024, 1 / 2.2));
    return bytes;
  }();
  return static_cast<char>(kBytes[static_cast<size_t>(std::fmin(std::fmax(1024 * light + 0.5F, 0.0F), 4095.0F))]);
}

/// The picture and its mipmaps, the largest first.
std::string mipmapsOf(std::array<int, 2> size, std::vector<Rgb> texels) {
  std::string bytes;
  for (auto [width, height] = size;;) {
    for (const Rgb& texel : texels) bytes += {byteOf(texel[0]), byteOf(texel[1]), byteOf(texel[2])};
    if (texels.size() == 1) return bytes;
    const int narrower = std::max(width / 2, 1);
    const int lower = std::max(height / 2, 1);
    std::vector<Rgb> halved(static_cast<size_t>(narrower) * lower, Rgb::Zero());
    for (int i = 0; i < 4 * countOf(halved); ++i) {
      const auto [y, x] = std::div(i / 4, narrower);
      halved[i / 4] += texels[std::min(2 * y + i / 2 % 2, height - 1) * width + std::min(2 * x + i % 2, width - 1)] / 4;
    }
    std::tie(width, height, texels) = std::tuple(narrower, lower, std::move(halved));
  }
}

uint32_t mapFlagsOf(const World& world) {
  const auto lump = world.otherLumps.find(vbsp::kMapFlags);
  return lump == world.otherLumps.end() || lump->second.bytes.size() < 4
             ? 0
             : ByteReader(lump->second.bytes).read<uint32_t>();
}

uint32_t flagOf(DynamicRange range) { return range == DynamicRange::Low ? 1 : 2; }

}  // namespace

std::string vertexLightName(int prop, DynamicRange range) {
  return fmt::format("sp_{}{}.vhv", range == DynamicRange::Low ? "" : "hdr_", prop);
}

std::string propLightmapName(int prop) { return fmt::format("texelslighting_{}.ppl", prop); }

std::optional<Range> propNumberIn(std::string_view name) {
  constexpr std::string_view kDigits = "0123456789";
  const bool isLight = (name.starts_with("sp_") && name.ends_with(".vhv")) ||
                       (name.starts_with("texelslighting_") && name.ends_with(".ppl"));
  const size_t first = name.find_first_of(kDigits);
  if (!isLight || first == std::string_view::npos) return std::nullopt;
  return Range{static_cast<int>(first), static_cast<int>(name.find_first_not_of(kDigits, first) - first)};
}

std::string writeVertexLight(uint32_t checksum, std::span<const GroupLight> groups) {
  constexpr uint32_t kVersion = 2;
  constexpr uint32_t kHasColours = 4;
  constexpr uint32_t kVertexBytes = 4;
  const int start = aligned(40 + 28 * groups.size());
  std::string table;
  std::string colours;
  for (const GroupLight& group : groups) {
    append<std::array<int32_t, 7>>(table, {group.lod, countOf(group.light), start + countOf(colours)});
    for (const Rgb& light : group.light) colours += {byteOf(light[2]), byteOf(light[1]), byteOf(light[0]), '\xFF'};
  }
  std::string bytes;
  append<std::array<uint32_t, 10>>(
      bytes, {kVersion, checksum, kHasColours, kVertexBytes, static_cast<uint32_t>(colours.size() / kVertexBytes),
              static_cast<uint32_t>(groups.size())});
  bytes += table;
  bytes.resize(start);
  bytes += colours;
  bytes.resize(aligned(bytes.size()));
  return bytes;
}

std::vector<GroupLight> readVertexLight(std::string_view bytes, uint32_t checksum) {
  ByteReader table(bytes);
  const auto header = table.read<std::array<uint32_t, 10>>();
  // CS:GO has a colour for each of the three bump directions.
  const uint32_t coloursPerVertex = header[3] / 4;
  if (header[1] != checksum || (coloursPerVertex != 1 && coloursPerVertex != 3)) return {};
  std::array<float, 256> lightOf{};
  for (size_t byte = 0; byte < lightOf.size(); ++byte)
    lightOf[byte] = std::pow(static_cast<float>(byte) / 127.5F, 2.2F);
  std::vector<GroupLight> groups;
  for (uint32_t left = header[5]; left > 0; --left) {
    const auto record = table.read<std::array<int32_t, 7>>();
    ByteReader colours(bytes, record[2]);
    GroupLight& group = groups.emplace_back(GroupLight{record[0], {}});
    for (int vertex = 0; vertex < record[1]; ++vertex) {
      Rgb sum = Rgb::Zero();
      for (uint32_t i = 0; i < coloursPerVertex; ++i) {
        const auto [blue, green, red, alpha] = colours.read<std::array<uint8_t, 4>>();
        sum += Rgb(lightOf[red], lightOf[green], lightOf[blue]);
      }
      group.light.emplace_back(sum / coloursPerVertex);
    }
  }
  return groups;
}

std::string writePropLightmap(uint32_t checksum, std::span<const GroupLight> groups, std::array<int, 2> size,
                              std::vector<Rgb> texels) {
  constexpr uint32_t kRgb888 = 2;
  const std::string picture = mipmapsOf(size, std::move(texels));
  const int start = aligned(32 + 32 * groups.size());
  std::string bytes;
  append<std::array<uint32_t, 8>>(bytes, {0, checksum, kRgb888, static_cast<uint32_t>(groups.size())});
  for (int i = 0; i < countOf(groups); ++i)
    append<std::array<int32_t, 8>>(bytes,
                                   {groups[i].lod, start + i * countOf(picture), countOf(picture), size[0], size[1]});
  bytes.resize(start);
  for (size_t i = 0; i < groups.size(); ++i) bytes += picture;
  bytes.resize(aligned(bytes.size()));
  return bytes;
}

bool hasVertexLight(const World& world, DynamicRange range) { return (mapFlagsOf(world) & flagOf(range)) != 0; }

void setHasVertexLight(World& world, DynamicRange range, bool has) {
  // The higher flags tell of forms of baked light that only CS:GO's compiler writes.
  const uint32_t other = mapFlagsOf(world) & (3 ^ flagOf(range));
  std::string& bytes = world.otherLumps[vbsp::kMapFlags].bytes = {};
  append<uint32_t>(bytes, other | (has ? flagOf(range) : 0));
}

}  // namespace mapc
