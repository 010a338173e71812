#include "dungeon/content.h"

#include <fmt/format.h>

#include "assets/wad_writer.h"
#include "dungeon/patterns.h"
#include "lumps/vtf_header.h"
#include "world/miptex.h"
#include "world/palette.h"

namespace mapc::dungeon {
namespace {

/// A texture is a pattern in the shades of one colour.
struct Finish {
  std::string_view name;
  Colour brightest;
  int quakeRow;  ///< One of the rows of Quake's palette that run from dark to bright.
  std::string_view surfaceProperty = "rock";
};

/// In the order of Surface.
constexpr std::array<Finish, kSurfaces> kFinishes{{{"wall", {235, 215, 185}, 0},
                                                   {"floor", {205, 205, 210}, 0},
                                                   {"ceiling", {215, 205, 195}, 0},
                                                   {"trim", {245, 235, 215}, 2},
                                                   {"timber", {200, 145, 90}, 1, "wood"},
                                                   {"earth", {160, 180, 105}, 3, "dirt"},
                                                   {"sky", {150, 185, 255}, 2},
                                                   {"hidden", {255, 220, 60}, 4}}};

const Finish& finishOf(Surface surface) { return kFinishes.at(static_cast<size_t>(surface)); }

Colour colourOf(const Finish& finish, int shade) {
  Colour colour = finish.brightest;
  for (uint8_t& channel : colour) channel = static_cast<uint8_t>(channel * shade / 255);
  return colour;
}

Texture miptexOf(Surface surface, Family family) {
  const Finish& finish = finishOf(surface);
  // Quake's sky is two layers side by side. The left one is in front, and colour 0 is its holes.
  const bool isLayered = family == Family::Quake && surface == Surface::Sky;
  Texture texture{textureOf(surface, family), Rgb::Zero(), (isLayered ? 2 : 1) * kPatternSide, kPatternSide};
  texture.isEmbedded = true;
  Pattern pattern = patternOf(surface);
  for (int level = 0; level < 4; ++level, pattern = pattern.halved()) {
    for (size_t i = 0; i < pattern.shades.size(); ++i) {
      if (isLayered && i % pattern.side == 0) texture.mips.append(pattern.side, '\0');
      const int shade = pattern.shades[i];
      texture.mips += static_cast<char>(family == Family::Quake ? 16 * finish.quakeRow + shade / 18 : shade);
    }
  }
  for (int shade = 0; shade < 256; ++shade) {
    for (const uint8_t channel : colourOf(finish, shade)) texture.palette += static_cast<char>(channel);
  }
  return texture;
}

/// In version 7.4, which every target reads.
std::string vtfOf(Surface surface) {
  const Finish& finish = finishOf(surface);
  VtfHeader header{.minorVersion = 4, .size = kPatternSide};
  std::string images;
  for (Pattern pattern = patternOf(surface); pattern.side > 0; pattern = pattern.halved()) {
    std::string image;
    for (const int shade : pattern.shades) {
      const Colour colour = colourOf(finish, shade);
      image.append(colour.rbegin(), colour.rend());
      // The last is the mean. Squaring stands for the gamma curve, and unlike pow() is the same everywhere.
      for (size_t i = 0; i < colour.size(); ++i)
        header.reflectivity[i] = static_cast<float>(colour[i] * colour[i]) / 0x1p16F;
    }
    images.insert(0, image);
  }
  return writeVtfHeader(header) + images;
}

std::map<std::string, std::string> sourceContent() {
  std::map<std::string, std::string> files;
  files[fmt::format("{}/gameinfo.txt", kContentFolder)] =
      "// Only here to tell mapc where a dungeon's materials are.\n"
      "\"GameInfo\"\n{\n\tgame \"mapc dungeon\"\n\tFileSystem\n\t{\n"
      "\t\tSearchPaths\n\t\t{\n\t\t\tgame |gameinfo_path|.\n\t\t}\n\t}\n}\n";
  for (int index = 0; index < static_cast<int>(Surface::Sky); ++index) {
    const auto surface = static_cast<Surface>(index);
    const std::string name = textureOf(surface, Family::Source);
    const std::string path = fmt::format("{}/materials/{}", kContentFolder, name);
    files[path + ".vtf"] = vtfOf(surface);
    files[path + ".vmt"] =
        fmt::format("\"LightmappedGeneric\"\n{{\n\t\"$basetexture\" \"{}\"\n\t\"$surfaceprop\" \"{}\"\n}}\n", name,
                    finishOf(surface).surfaceProperty);
  }
  files[fmt::format("{}/materials/dungeon/sky.vtf", kContentFolder)] = vtfOf(Surface::Sky);
  for (const char* side : {"ft", "bk", "lf", "rt", "up", "dn"}) {
    files[fmt::format("{}/materials/skybox/{}{}.vmt", kContentFolder, skyNameOf(Family::Source), side)] =
        "\"UnlitGeneric\"\n{\n\t\"$basetexture\" \"dungeon/sky\"\n\t\"$nofog\" \"1\"\n\t\"$ignorez\" \"1\"\n}\n";
  }
  return files;
}

}  // namespace

std::string textureOf(Surface surface, Family family) {
  const bool isQuake = family == Family::Quake;
  if (surface == Surface::Sky) return family == Family::Source ? "tools/toolsskybox" : isQuake ? "sky_dungeon" : "sky";
  if (surface == Surface::Hidden) return family == Family::Source ? "tools/toolsnodraw" : isQuake ? "skip" : "null";
  return fmt::format("dungeon{}{}", family == Family::Source ? '/' : '_', finishOf(surface).name);
}

std::string_view skyNameOf(Family family) {
  // GoldSrc's cannot be in a map, so that one is Half-Life's own.
  return family == Family::Source ? "sky_dungeon" : family == Family::GoldSrc ? "desert" : "";
}

std::string wadPathOf(Family family) {
  return fmt::format("{}/dungeon_{}.wad", kContentFolder, family == Family::Quake ? "quake" : "goldsrc");
}

std::map<std::string, std::string> contentOf(Family family) {
  if (family == Family::Source) return sourceContent();
  std::vector<WadLump> lumps;
  for (int surface = 0; surface < kSurfaces; ++surface) {
    const Texture texture = miptexOf(static_cast<Surface>(surface), family);
    lumps.push_back({texture.name, writeMiptex(texture, family == Family::GoldSrc)});
  }
  return {{wadPathOf(family), writeWad(lumps, family)}};
}

}  // namespace mapc::dungeon
