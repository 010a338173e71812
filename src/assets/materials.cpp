#include "assets/materials.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "assets/tool_materials.h"
#include "assets/untidy_text.h"
#include "assets/vmt.h"
#include "assets/vtf.h"
#include "support/text.h"

namespace mapc {
namespace {

Texture textureOf(const std::string& name, const Vmt& vmt, SearchPaths& content, Diagnostics& diagnostics) {
  Texture texture = placeholderMaterial(name).texture;
  for (const char* key : {"$basetexture", "$normalmap", "%tooltexture"}) {
    if (vmt.text(key).empty()) continue;
    const std::string path = textureFileOf(vmt.text(key));
    try {
      if (const std::optional<std::string> header = content.read(path, kVtfHeaderBytes))
        readVtfHeader(*header, texture);
    } catch (const MapError& error) {
      diagnostics.warn("bad-asset", fmt::format("texture skipped: {}", error.what()), {path});
    }
    break;
  }
  const std::string_view stated = vmt.text("$reflectivity");
  Vec3 numbers;
  const size_t count = parseNumbers(stated, {numbers.data(), 3}).value_or(0);
  if (count == 1) numbers.setConstant(numbers[0]);
  // Braces mark a colour in bytes.
  if (count == 1 || count == 3) texture.reflectivity = numbers.cast<float>() / (stated.starts_with('{') ? 255 : 1);
  return texture;
}

struct CompileKey {
  std::string_view key;
  Contents contents;
  SurfaceFlags flags;
};

using C = Contents;
using S = SurfaceFlags;

/// The first of these that a material has says all there is to say of it.
constexpr std::array kToolKeys{
    CompileKey{"%compilesky", C::Empty, S::Sky | S::NoLight},
    CompileKey{"%compile2dsky", C::Empty, S::Sky | S::Sky2D | S::NoLight},
    CompileKey{"%compilehint", C::Empty, S::Hint | S::Hidden},
    CompileKey{"%compileskip", C::Empty, S::Skip | S::Hidden},
    CompileKey{"%compileorigin", C::Origin | C::Detail, S::Hidden},
    CompileKey{"%compileclip", C::PlayerClip | C::MonsterClip, S::Hidden},
    CompileKey{"%playerclip", C::PlayerClip, S::Hidden},
    CompileKey{"%compilenpcclip", C::MonsterClip, S::Hidden},
    CompileKey{"%compilegrenadeclip", C::GrenadeClip, S::Hidden},
    CompileKey{"%compiledroneclip", C::DroneClip, S::Hidden},
    CompileKey{"%compilenochop", C::Empty, S::NoChop},
    CompileKey{"%compiletrigger", C::Empty, S::Trigger | S::NoLight},
    CompileKey{"%compilenolight", C::Empty, S::NoLight},
};

/// These add up.
constexpr std::array kTraitKeys{
    CompileKey{"%compileladder", C::Ladder, S::None},

    CompileKey{"%compilenoshadows", C::Empty, S::NoShadows},
    CompileKey{"%compilepassbullets", C::Grate, S::None},
    CompileKey{"%compilenodraw", C::Empty, S::Hidden},
    CompileKey{"%compileinvisible", C::Grate, S::Hidden},
    CompileKey{"%compilenonsolid", C::Opaque, S::None},
    CompileKey{"%compileblocklos", C::BlockSight | C::Detail, S::None},
    CompileKey{"%compiledetail", C::Detail, S::None},
    CompileKey{"%compilewater", C::Water, S::Warp | S::NoShadows | S::NoDecals},
    CompileKey{"%compileslime", C::Slime, S::NoDecals},
};

/// Valve's compiler asks the shader. Mods rename the stock shaders, and keep these words in the names.
bool usesLightmap(const Vmt& vmt) {
  constexpr std::array kUnlit{"unlit", "vertexlit", "refract", "sky",   "sprite",   "modulate",
                              "cable", "monitor",   "black",   "water", "wireframe"};
  return vmt.isOn("%compilekeeplight") || vmt.isOn("$lightmapwaterfog") ||
         std::ranges::none_of(kUnlit, [&](const char* word) { return vmt.shader.find(word) != std::string::npos; });
}

void applyCompileKeys(const Vmt& vmt, Material& material) {
  const auto applies = [&](const CompileKey& key) { return vmt.isOn(key.key); };
  const auto* tool = std::ranges::find_if(kToolKeys, applies);
  // Water stays water, and takes its light from its shader.
  if (tool != kToolKeys.end() && !(tool->key == "%compilenolight" && vmt.isOn("%compilewater"))) {
    material.contents = tool->contents;
    material.flags = tool->flags;
    return;
  }
  for (const CompileKey& trait : kTraitKeys) {
    if (!applies(trait)) continue;
    material.contents |= trait.contents;
    material.flags |= trait.flags;
  }
  if (const std::optional<int> team = parseInteger(vmt.text("%compileteam")); team == 1 || team == 2)
    material.contents |= team == 1 ? C::Team1 : C::Team2;
  if (vmt.isOn("%compilenonsolid")) material.contents = without(material.contents, C::Grate);
  if (vmt.isOn("%compileblocklos")) material.contents = C::BlockSight | C::Detail;

  if (!usesLightmap(vmt)) material.flags |= S::NoLight;
  const bool bumped = !vmt.text("$bumpmap").empty() && !vmt.isOn("$nodiffusebumplighting");
  if (bumped && !hasAny(material.flags, S::NoLight)) material.flags |= S::Bumped;

  const bool blends = vmt.isOn("$translucent") || vmt.isOn("$additive") ||
                      parseNumber(vmt.text("$alpha")).value_or(1) < 1 ||
                      vmt.shader.find("refract") != std::string::npos;
  const bool hasOwnContents = hasAny(material.contents, C::Grate | C::Liquid | C::BlockSight | C::Opaque);
  if ((blends || vmt.isOn("$alphatest")) && !hasOwnContents) material.contents |= C::Window;
  if (blends) material.flags |= S::Translucent;
}

}  // namespace

Material placeholderMaterial(const std::string& name) {
  return {{name, Rgb::Constant(kOrdinaryReflectivity), 512, 512}};
}

std::optional<Material> loadMaterial(const std::string& name, SearchPaths& content, Diagnostics& diagnostics) {
  const std::optional<Vmt> vmt = loadVmt(name, content);
  if (!vmt) return stockToolMaterial(name);
  for (const char* key : {"$reflectivity", "$alpha", "$alphatestreference"}) {
    if (vmt->text(key).find(',') != std::string_view::npos) {
      diagnostics.add(commaInNumbers("the material", key, vmt->text(key), {fmt::format("materials/{}.vmt", name)}, {},
                                     "which is ignored"));
    }
  }
  Material material{textureOf(name, *vmt, content, diagnostics)};
  applyCompileKeys(*vmt, material);
  if (vmt->isOn("%noportal")) material.flags |= S::NoPortal;
  // Portal 2 gave this flag a new meaning.
  if (vmt->isOn("%nopaint")) material.flags |= S::NoDecals;
  if (const std::string_view property = vmt->text("$surfaceprop"); !property.empty()) {
    material.surfaceProperty = lowerCase(property);
  }
  material.secondSurfaceProperty = lowerCase(vmt->text("$surfaceprop2"));
  material.bottomName = materialNameOf(vmt->text("$bottommaterial"));
  return material;
}

}  // namespace mapc
