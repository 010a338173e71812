#include "inspect/material_pictures.h"

#include <fmt/format.h>

#include <algorithm>

#include "assets/vmt.h"
#include "inspect/image_files.h"
#include "support/text.h"
#include "world/patched_names.h"
#include "world/texels.h"

namespace mapc {
namespace {

using Pixel = std::array<uint8_t, 4>;

MaterialPictures plain(const Rgb& reflectivity) {
  // A compiler that did not find a material stores black.
  const Rgb colour = (reflectivity > 0).any() ? reflectivity : Rgb::Constant(kOrdinaryReflectivity);
  return {.base = std::make_shared<Picture>(Picture{1, 1, {pixelOf(colour.pow(1 / 2.2F))}})};
}

std::shared_ptr<const Picture> within(int mostSide, Picture picture, bool weighsAlpha) {
  while (std::max(picture.width, picture.height) > mostSide) picture = halved(picture, weighsAlpha);
  return std::make_shared<Picture>(std::move(picture));
}

void readAlpha(const Vmt& vmt, MaterialPictures& pictures) {
  using Alpha = MaterialPictures::Alpha;
  pictures.opacity = static_cast<float>(std::clamp(parseNumber(vmt.text("$alpha")).value_or(1), 0.0, 1.0));
  if (const double reference = parseNumber(vmt.text("$alphatestreference")).value_or(0); reference > 0)
    pictures.cutOff = static_cast<float>(std::min(reference, 1.0));
  if (vmt.isOn("$alphatest")) pictures.alpha = Alpha::CutOut;
  if (vmt.isOn("$translucent") || pictures.opacity < 1) pictures.alpha = Alpha::Blended;
  if (vmt.isOn("$additive")) pictures.alpha = Alpha::Additive;
}

}  // namespace

Picture halved(const Picture& picture, bool weighsAlpha) {
  Picture half{std::max(picture.width / 2, 1), std::max(picture.height / 2, 1), {}};
  half.pixels.reserve(static_cast<size_t>(half.width) * half.height);
  for (int y = 0; y < half.height; ++y) {
    for (int x = 0; x < half.width; ++x) {
      std::array<int, 4> sums{};
      int weights = 0;
      for (int corner = 0; corner < 4; ++corner) {
        const size_t row = std::min(2 * y + corner / 2, picture.height - 1);
        const Pixel& pixel = picture.pixels[row * picture.width + std::min(2 * x + corner % 2, picture.width - 1)];
        const int weight = weighsAlpha ? pixel[3] + 1 : 1;
        for (size_t channel = 0; channel < 3; ++channel) sums[channel] += weight * pixel[channel];
        sums[3] += pixel[3];
        weights += weight;
      }
      const auto mean = [](int sum, int count) { return static_cast<uint8_t>((sum + count / 2) / count); };
      half.pixels.push_back({mean(sums[0], weights), mean(sums[1], weights), mean(sums[2], weights), mean(sums[3], 4)});
    }
  }
  return half;
}

PictureShelf::PictureShelf(const World& world, SearchPaths& content, int mostSide, Diagnostics& diagnostics)
    : world_(world), content_(content), mostSide_(std::max(mostSide, 1)), diagnostics_(diagnostics) {
  try {
    for (PakEntry& entry : readPakEntries(world.pakfile))
      packed_.try_emplace(std::string(entry.name), std::move(entry));
  } catch (const MapError& error) {
    diagnostics.warn("bad-asset", fmt::format("the packed files are not used: {}", error.what()));
  }
}

std::optional<std::string> PictureShelf::read(std::string_view name) {
  const auto found = packed_.find(containedPath(name).value_or(""));
  return found != packed_.end() ? found->second.bytes() : content_.read(name);
}

std::shared_ptr<const Picture> PictureShelf::vtfNamed(std::string_view name) {
  if (name.empty()) return nullptr;
  const auto [entry, isNew] = pictures_.try_emplace(textureFileOf(name));
  try {
    if (const std::optional<std::string> vtf = isNew ? read(entry->first) : std::nullopt)
      entry->second = within(mostSide_, readVtfPicture(*vtf, mostSide_), false);
  } catch (const MapError& error) {
    diagnostics_.warn("bad-asset", fmt::format("texture skipped: {}", error.what()), {entry->first});
  }
  return entry->second;
}

MaterialPictures PictureShelf::ofMaterial(const std::string& name, const Rgb& reflectivity) {
  MaterialPictures pictures = plain(reflectivity);
  std::optional<Vmt> vmt;
  try {
    // The map's own copy of a material differs from it in no picture, but for the second of a blend.
    vmt = loadVmt(originalMaterialName(name), [&](std::string_view path) { return read(path); });
  } catch (const MapError& error) {
    diagnostics_.warn("bad-asset", fmt::format("material '{}' skipped: {}", name, error.what()));
  }
  if (!vmt || (!vmt->text("$basetexture").empty() && !vtfNamed(vmt->text("$basetexture")))) lacking_.insert(name);
  if (!vmt) return pictures;
  if (std::shared_ptr<const Picture> base = vtfNamed(vmt->text("$basetexture"))) {
    pictures.base = std::move(base);
    pictures.isFound = true;
  }
  pictures.second = vtfNamed(vmt->text("$basetexture2"));
  pictures.normals = vtfNamed(vmt->text("$bumpmap"));
  pictures.isSelfShadowed = pictures.normals && vmt->isOn("$ssbump");
  pictures.isTwoSided = vmt->isOn("$nocull");
  readAlpha(*vmt, pictures);
  return pictures;
}

MaterialPictures PictureShelf::ofMiptex(const Texture& texture) const {
  if (!hasPixels(texture)) return plain(texture.reflectivity);
  std::array<Pixel, 256> colours{};
  for (size_t index = 0; index < colours.size(); ++index) colours[index] = pixelOf(paletteColour(texture, index));
  // The colour of a hole shows at its rim, once the picture is filtered.
  if (isCutOut(texture)) colours[kHoleIndex] = pixelOf(meanColourOf(texture, 1).colour, 0);
  Picture picture{texture.width, texture.height,
                  std::vector<Pixel>(static_cast<size_t>(texture.width) * texture.height)};
  for (size_t i = 0; i < picture.pixels.size(); ++i) picture.pixels[i] = colours[static_cast<uint8_t>(texture.mips[i])];
  return {.base = within(mostSide_, std::move(picture), true),
          .isFound = true,
          .alpha = isCutOut(texture) ? MaterialPictures::Alpha::CutOut : MaterialPictures::Alpha::Opaque};
}

std::vector<MaterialPictures> PictureShelf::ofWorld() {
  std::vector<bool> isShown(world_.textures.size());
  const auto show = [&](int texinfo) {
    if (const int texture = world_.texinfos[texinfo].texture; texture >= 0) isShown[texture] = true;
  };
  for (const World::Face& face : world_.faces) show(face.texinfo);
  for (const Overlay& overlay : world_.overlays) show(overlay.texinfo);
  std::vector<MaterialPictures> all;
  for (size_t i = 0; i < world_.textures.size(); ++i) {
    const Texture& texture = world_.textures[i];
    all.push_back(!isShown[i]                       ? plain(texture.reflectivity)
                  : world_.family == Family::Source ? ofMaterial(texture.name, texture.reflectivity)
                                                    : ofMiptex(texture));
  }
  // Tools are not meant to be seen.
  std::erase_if(lacking_, [](const std::string& name) { return contentPath(name).starts_with("tools/"); });
  if (!lacking_.empty()) {
    diagnostics_.warn("missing-pictures",
                      fmt::format("materials that were not found are drawn in one colour: {} such as '{}'",
                                  lacking_.size(), *lacking_.begin()));
  }
  if (std::ranges::any_of(world_.textures,
                          [](const Texture& each) { return !each.mips.empty() && each.palette.empty(); }))
    diagnostics_.warn("missing-pictures", "the textures are grey, as Quake's palette was not found");
  return all;
}

}  // namespace mapc
