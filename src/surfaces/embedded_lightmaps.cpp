#include "surfaces/embedded_lightmaps.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <set>

#include "support/bytes.h"
#include "support/bytewise_map.h"
#include "support/text.h"
#include "world/luxel_blend.h"
#include "world/luxel_extents.h"
#include "world/miptex.h"
#include "world/palette.h"
#include "world/texels.h"

namespace mapc {
namespace {

constexpr const char* kResolutionKey = "zhlt_embedlightmapresolution";
constexpr int kLargestSpan = 16;
constexpr int kLeastSide = 16;
constexpr int kMipLevels = 4;

// SDHLT's figures, which maps' looks depend on.
constexpr float kNeutralLuxel = 188;  // It leaves a texel as it is.
constexpr float kLightGamma = 1.05F;
constexpr float kLeastCover = 0.4F;  // Of a pixel, by texels that are not cut out.

// A name is "__rad", or "{_rad" for a cut-out, then the first texinfo's number, then letters that make it unique.
constexpr std::string_view kNameMark = "_rad";
constexpr size_t kNumberDigits = 5;
constexpr size_t kNameLength = 15;

int wrapped(int value, int size) { return (value % size + size) % size; }

/// The texinfo that an embedded lightmap's texture stands in for.
std::optional<int> replacedTexinfo(const World& world, const Texture& texture) {
  const std::string_view name = texture.name;
  if (name.size() != kNameLength || !equalIgnoringCase(name.substr(1, kNameMark.size()), kNameMark)) return {};
  const std::optional<int> number = parseInteger(name.substr(1 + kNameMark.size(), kNumberDigits));
  return number && *number >= 0 && *number < countOf(world.texinfos) ? number : std::nullopt;
}

void setTexinfo(const World& world, World::Face& face, int texinfo) {
  face.texinfo = texinfo;
  setLuxelExtents(face, world.texinfos[texinfo].texels, world.windingOf(face));
}

/// The light of a face's `slot`th style at a place given in texels.
Rgb lightAt(const Lighting& lighting, const World::Face& face, const FaceLight& light, int slot, const Vec2f& texel) {
  return blendLuxels(lighting, face, light.firstLuxel + slot * face.luxelCount(),
                     {texel.x() / kTexelsPerLuxel, texel.y() / kTexelsPerLuxel});
}

Colour rounded(const Rgb& colour) {
  const Rgb whole = colour.round();
  return {static_cast<uint8_t>(whole[0]), static_cast<uint8_t>(whole[1]), static_cast<uint8_t>(whole[2])};
}

/// Nothing where the texture is cut out.
using Pixel = std::optional<Rgb>;

/// The mean of a square of pixels.
template <class PixelAt>
Pixel meanOf(int side, const PixelAt& pixelAt) {
  Rgb sum = Rgb::Zero();
  float covered = 0;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      if (const Pixel pixel = pixelAt(x, y)) {
        sum += *pixel;
        ++covered;
      }
    }
  }
  return covered > kLeastCover * static_cast<float>(side * side) ? Pixel(sum / covered) : std::nullopt;
}

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<Pixel> pixels;

  [[nodiscard]] Picture halved() const {
    Picture half{width / 2, height / 2, {}};
    for (int row = 0; row < height; row += 2) {
      for (int column = 0; column < width; column += 2)
        half.pixels.push_back(meanOf(2, [&](int x, int y) { return pixels[(row + y) * width + column + x]; }));
    }
    return half;
  }
};

/// A face to be given a texture of its own.
struct Embedding {
  int face = 0;
  int resolution = 1;  ///< Texels to a pixel, each way.

  /// How many texels a pixel starts before a multiple of the resolution. It puts luxels at the centres of pixels.
  [[nodiscard]] int lead() const { return resolution / 2; }
};

/// The face's texture in its steady light. The picture repeats like any other, with its seam well clear of the face.
Picture litPicture(const World& world, const Embedding& embedding) {
  const World::Face& face = world.faces[embedding.face];
  const Texture& texture = world.textures[world.texinfos[face.texinfo].texture];
  const Lighting& lighting = world.lighting(DynamicRange::Low);
  const FaceLight& light = lighting.faces[embedding.face];
  const auto steadySlot = static_cast<int>(std::ranges::find(light.styles, 0) - light.styles.begin());
  const bool isDark = light.firstLuxel < 0 || steadySlot >= light.styleCount();
  const int step = embedding.resolution;

  std::array<int, 2> size{};
  std::array<int, 2> first{};
  for (int axis = 0; axis < 2; ++axis) {
    const int across = face.luxelSpan[axis] * kTexelsPerLuxel / step;
    const int margins = std::max(kTexelsPerLuxel / step, 4);  // Keeps the far edge from being filtered in.
    size[axis] = static_cast<int>(std::bit_ceil<unsigned>(std::max(across + margins, kLeastSide)));
    first[axis] = face.luxelMin[axis] * (kTexelsPerLuxel / step) - (size[axis] - across) / 2;
  }

  Picture picture{size[0], size[1], std::vector<Pixel>(static_cast<size_t>(size[0]) * size[1])};
  for (int row = first[1]; row < first[1] + size[1]; ++row) {
    for (int column = first[0]; column < first[0] + size[0]; ++column) {
      const int left = column * step - embedding.lead();
      const int top = row * step - embedding.lead();
      const Vec2f centre(left + step / 2.0, top + step / 2.0);
      const Rgb luxel = isDark ? Rgb::Zero() : lightAt(lighting, face, light, steadySlot, centre);
      const Rgb gain = (luxel / kNeutralLuxel).pow(kLightGamma);
      picture.pixels[wrapped(row, size[1]) * size[0] + wrapped(column, size[0])] = meanOf(step, [&](int x, int y) {
        const uint8_t index = indexAt(texture, left + x, top + y);
        if (index == kHoleIndex && isCutOut(texture)) return Pixel();
        return Pixel((paletteColour(texture, index) * gain).min(1) * 255);
      });
    }
  }
  return picture;
}

/// A texture that is like `original`, its name included, but for its picture.
Texture textureOf(Picture picture, const Texture& original) {
  std::vector<Colour> colours;
  for (const Pixel& pixel : picture.pixels) {
    if (pixel) colours.push_back(rounded(*pixel));
  }
  const std::vector<Colour> palette = choosePalette(std::move(colours), isCutOut(original) ? kHoleIndex : 256);

  Texture texture{original.name, original.reflectivity, picture.width, picture.height, {}, original.palette, true};
  for (size_t i = 0; i < palette.size(); ++i) overwrite<Colour>(texture.palette, 3 * i, palette[i]);
  BytewiseMap<Colour, int> known;
  const auto indexOf = [&](const Colour& colour) {
    const auto [entry, isNew] = known.try_emplace(colour);
    if (isNew) entry->second = nearestColour(palette, colour);
    return entry->second;
  };
  for (int level = 0; level < kMipLevels; ++level, picture = picture.halved()) {
    for (const Pixel& pixel : picture.pixels)
      texture.mips += static_cast<char>(pixel ? indexOf(rounded(*pixel)) : kHoleIndex);
  }
  return texture;
}

/// The engine keeps textures by name from one map to the next, so the name depends on the picture.
std::string nameFor(const Texture& texture, int texinfo, uint64_t salt) {
  uint64_t hash = salt;
  for (const char byte : texture.mips + texture.palette) hash = scramble(hash + static_cast<uint8_t>(byte));
  std::string name = fmt::format("{}{}{:0{}}", isCutOut(texture) ? '{' : '_', kNameMark, texinfo, kNumberDigits);
  for (; name.size() < kNameLength; hash /= 26) name += static_cast<char>('a' + hash % 26);
  return name;
}

Texinfo texinfoFor(Texinfo texinfo, const Embedding& embedding, int texture) {
  const auto step = static_cast<float>(embedding.resolution);
  for (ProjectionAxis& axis : texinfo.texels) {
    for (float& component : axis.direction) component /= step;
    axis.offset = (axis.offset + static_cast<float>(embedding.lead())) / step;
  }
  texinfo.luxels = luxelsOfTexels(texinfo.texels);
  texinfo.texture = texture;
  texinfo.flags = without(texinfo.flags, SurfaceFlags::Warp);  // Only its name made a liquid ripple.
  return texinfo;
}

/// A coarser texture has a coarser lightmap, and the engine reads as many luxels as that has.
void resampleLightmaps(World& world, const Embedding& embedding, const World::Face& before) {
  Lighting& lighting = world.lighting(DynamicRange::Low);
  FaceLight& light = lighting.faces[embedding.face];
  if (embedding.resolution == 1 || light.firstLuxel < 0) return;
  const World::Face& face = world.faces[embedding.face];
  const auto texelOf = [&](int axis, int luxel) {
    return static_cast<float>((face.luxelMin[axis] + luxel) * kTexelsPerLuxel * embedding.resolution -
                              embedding.lead());
  };
  const int first = countOf(lighting.luxels);
  for (int slot = 0; slot < light.styleCount(); ++slot) {
    for (int row = 0; row <= face.luxelSpan[1]; ++row) {
      for (int column = 0; column <= face.luxelSpan[0]; ++column) {
        const Rgb luxel = lightAt(lighting, before, light, slot, {texelOf(0, column), texelOf(1, row)});
        lighting.luxels.push_back({rounded(luxel), 0});
      }
    }
  }
  light.firstLuxel = first;
}

std::optional<int> resolutionOf(const Entity& entity, const Diagnostics::Place& place, Diagnostics& diagnostics) {
  const std::string_view text = entity.value(kResolutionKey);
  const int resolution = text.empty() ? 0 : parseInteger(text).value_or(-1);
  if (resolution == 0) return 1;
  if (resolution > 0 && resolution <= kTexelsPerLuxel && std::has_single_bit<unsigned>(resolution)) return resolution;
  diagnostics.error("embed-lightmap", fmt::format("{} is \"{}\", but must be 1, 2, 4, 8 or 16", kResolutionKey, text),
                    entity.source, place);
  return std::nullopt;
}

std::vector<Embedding> findEmbeddings(const World& world, Diagnostics& diagnostics) {
  std::vector<Embedding> embeddings;
  const std::vector<const Entity*> entities = world.modelEntities();
  for (int model = 1; model < countOf(world.models); ++model) {
    const Entity* entity = entities[model];
    if (entity == nullptr || entity->number("zhlt_embedlightmap").value_or(0) == 0) continue;
    const World::Model& own = world.models[model];
    const Diagnostics::Place place = placeOf(entity->origin() + (own.min + own.max).cast<double>() / 2);
    const std::optional<int> resolution = resolutionOf(*entity, place, diagnostics);
    if (!resolution) continue;

    const auto leaveOut = [&](const Texture& texture, std::string_view reason) {
      diagnostics.warn("embed-lightmap", fmt::format("no light is embedded in {}: {}", texture.name, reason),
                       entity->source, place);
    };
    const Range faces = own.faces;
    for (int index = faces.first; index < faces.end(); ++index) {
      const World::Face& face = world.faces[index];
      const Texinfo& texinfo = world.texinfos[face.texinfo];
      const Texture& texture = world.textures[texinfo.texture];
      if (!texinfo.isLit() || replacedTexinfo(world, texture)) continue;
      if (!hasPixels(texture) || texture.palette.size() != kPaletteBytes) {
        leaveOut(texture, "the texture is in no WAD that was found");
      } else if (std::ranges::max(face.luxelSpan) > kLargestSpan) {
        leaveOut(texture, "a face is larger than the engine allows");
      } else {
        embeddings.push_back({index, *resolution});
      }
    }
  }
  return embeddings;
}

}  // namespace

void embedLightmaps(World& world, Runner& runner, Diagnostics& diagnostics) {
  if (world.lighting(DynamicRange::Low).luxels.empty()) return;
  const std::vector<Embedding> embeddings = findEmbeddings(world, diagnostics);
  std::vector<Texture> textures(embeddings.size());
  runner.forEach({}, countOf(embeddings), [&](int i) {
    const Texinfo& texinfo = world.texinfos[world.faces[embeddings[i].face].texinfo];
    textures[i] = textureOf(litPicture(world, embeddings[i]), world.textures[texinfo.texture]);
  });

  std::set<std::string> names;
  for (size_t i = 0; i < embeddings.size(); ++i) {
    World::Face& face = world.faces[embeddings[i].face];
    const World::Face before = face;
    std::string name;
    for (uint64_t salt = 0; name.empty() || names.contains(name); ++salt)
      name = nameFor(textures[i], face.texinfo, salt);
    names.insert(name);
    textures[i].name = name;

    world.texinfos.push_back(texinfoFor(world.texinfos[face.texinfo], embeddings[i], countOf(world.textures)));
    world.textures.push_back(std::move(textures[i]));
    setTexinfo(world, face, countOf(world.texinfos) - 1);
    resampleLightmaps(world, embeddings[i], before);
  }
}

void removeEmbeddedLightmaps(World& world) {
  const auto replacedBy = [&](const Texinfo& texinfo) {
    return replacedTexinfo(world, world.textures[texinfo.texture]);
  };
  std::vector<FaceLight>& lights = world.lighting(DynamicRange::Low).faces;
  for (int index = 0; index < countOf(world.faces); ++index) {
    World::Face& face = world.faces[index];
    const std::optional<int> original = replacedBy(world.texinfos[face.texinfo]);
    if (!original) continue;
    const World::Face before = face;
    setTexinfo(world, face, *original);
    if (!lights.empty() && (face.luxelMin != before.luxelMin || face.luxelSpan != before.luxelSpan)) lights[index] = {};
  }

  // They were added last, so nothing that stays changes its number.
  const std::vector<bool> drawn = world.drawnTexinfos();
  while (!world.texinfos.empty() && !drawn[world.texinfos.size() - 1] && replacedBy(world.texinfos.back()))
    world.texinfos.pop_back();
  int needed = 0;
  for (const Texinfo& texinfo : world.texinfos) needed = std::max(needed, texinfo.texture + 1);
  while (countOf(world.textures) > needed && replacedTexinfo(world, world.textures.back())) world.textures.pop_back();
}

}  // namespace mapc
