#include "frontend/material_patches.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "assets/vmt.h"
#include "support/input_limits.h"
#include "support/text.h"
#include "world/patched_names.h"

namespace mapc {
namespace {

/// The keys through which a material draws with another.
constexpr std::array kDependentKeys{"$bottommaterial", "$crackmaterial", "$fallbackmaterial"};
constexpr std::array kSecondLayerKeys{
    "$basetexture2",         "$frame2",         "$bumpmap2",           "$bumpframe2",   "$bumptransform2",
    "$blendmodulatetexture", "$maskedblending", "$blendmasktransform", "$surfaceprop2", "$basetexture2noenvmap"};

std::string textOf(const VmtBlock& block, size_t depth = 0) {
  const std::string indent(depth, '\t');
  std::string text = fmt::format("{0}\"{1}\"\r\n{0}{{\r\n", indent, block.name);
  for (const auto& [key, value] : block.pairs) text += fmt::format("{}\t\"{}\"\t\t\"{}\"\r\n", indent, key, value);
  for (const VmtBlock& inner : block.blocks) text += textOf(inner, depth + 1);
  return text + indent + "}\r\n";
}

/// What has to be replaced in a block, and in those for other graphics cards, for it to reflect this texture.
VmtBlock reflecting(const VmtBlock& block, const std::string& texture) {
  VmtBlock changes{block.name, {}, {}};
  for (const auto& [key, value] : block.pairs) {
    if (key.ends_with("$envmap") && equalIgnoringCase(value, "env_cubemap")) changes.pairs.emplace_back(key, texture);
  }
  for (const VmtBlock& inner : block.blocks) {
    if (VmtBlock own = reflecting(inner, texture); !own.empty()) changes.blocks.push_back(std::move(own));
  }
  return changes;
}

class Patcher {
 public:
  Patcher(Level& level, const std::string& mapName, SearchPaths& content, const Target& target,
          Diagnostics& diagnostics)
      : level_(level), mapName_(mapName), content_(content), target_(target), diagnostics_(diagnostics) {}

  void patchBlends() {
    std::vector<int> patched(level_.texinfos.size(), -1);
    for (Brush& brush : level_.brushes) {
      for (Side& side : brush.sides) {
        int& texinfo = patched[side.texinfo];
        if (texinfo < 0) texinfo = renamed(side.texinfo, unblended(level_.materialOf(side).texture.name));
        side.texinfo = texinfo;
      }
    }
  }

  void patchReflections() {
    if (level_.cubemaps.empty()) return;
    std::unordered_map<int, const Cubemap*> claims;
    for (const PlannedCubemap& planned : level_.cubemaps) {
      for (const int id : planned.sides) claims.emplace(id, &planned.cubemap);
    }
    std::vector<bool> isShiny;
    for (const Material& material : level_.materials) isShiny.push_back(reflects(material.texture.name, 0));

    level_.forEachSide([&](Side& side, const Vec3& origin) {
      for (int* texinfo : {&side.texinfo, &side.innerTexinfo}) {
        if (*texinfo < 0 || !isShiny[level_.texinfos[*texinfo].texture]) continue;
        const auto claim = claims.find(side.editorId);
        const Cubemap& cubemap =
            claim != claims.end() ? *claim->second : nearestTo(centre(side.winding) + origin, side.plane.normal);
        *texinfo =
            renamed(*texinfo, withCubemap(level_.materials[level_.texinfos[*texinfo].texture].texture.name, cubemap));
      }
    });
  }

 private:
  static constexpr int kDeepestDependent = 4;

  /// Empty where it cannot be read, which has been reported.
  const Vmt& vmtOf(const std::string& name) {
    const auto [entry, isNew] = vmts_.try_emplace(name);
    try {
      if (isNew) entry->second = loadVmt(name, content_).value_or(Vmt());
    } catch (const MapError&) {
      entry->second = {};
    }
    return entry->second;
  }

  bool reflects(const std::string& name, int depth) {
    const Vmt& vmt = vmtOf(name);
    return !reflecting(vmt.body, {}).empty() ||
           (depth < kDeepestDependent && std::ranges::any_of(kDependentKeys, [&](const char* key) {
              return !vmt.text(key).empty() && reflects(materialNameOf(vmt.text(key)), depth + 1);
            }));
  }

  [[nodiscard]] const Cubemap& nearestTo(const Vec3& point, const Vec3& normal) const {
    return std::ranges::min_element(level_.cubemaps, {},
                                    [&](const PlannedCubemap& planned) {
                                      const Vec3 way =
                                          Eigen::Vector3i(planned.cubemap.origin.data()).cast<double>() - point;
                                      return std::pair(way.dot(normal) < 0, way.squaredNorm());
                                    })
        ->cubemap;
  }

  /// Says whether the game can hold the name of a copy.
  bool fits(const std::string& patch, const std::string& original) {
    if (countOf(patch) <= target_.limits.textureNameLength) return true;
    if (!tooLong_.insert(originalMaterialName(original)).second) return false;
    const auto [source, place] = firstUseOf(originalMaterialName(original));
    diagnostics_.warn(
        "long-name",
        fmt::format(
            "'{}' is left as it is, as the name of the map's own copy would pass {} bytes; shorten it or the map's",
            originalMaterialName(original), target_.limits.textureNameLength),
        source, place);
    return false;
  }

  /// Only the file where no side has the material, as with one that another names.
  [[nodiscard]] std::pair<SourceRef, Diagnostics::Place> firstUseOf(const std::string& material) const {
    const auto hasIt = [&](const Side& side) {
      return originalMaterialName(level_.materialOf(side).texture.name) == material;
    };
    for (const BrushModel& model : level_.models) {
      for (const Brush& brush : model.brushes.of(level_.brushes)) {
        if (const auto side = std::ranges::find_if(brush.sides, hasIt); side != brush.sides.end())
          return {level_.sourceOf(brush), placeOf(centre(side->winding) + model.origin)};
      }
    }
    for (const TerrainSide& terrain : level_.terrain) {
      if (hasIt(terrain.side)) return {terrain.source, placeOf(centre(terrain.side.winding))};
    }
    return {{level_.file}, std::nullopt};
  }

  static std::string pathOf(const std::string& material) { return fmt::format("materials/{}.vmt", material); }

  std::string unblended(const std::string& name) {
    Vmt vmt = vmtOf(name);
    std::string patch = blendPatchName(mapName_, name);
    if (vmt.shader.find("worldvertextransition") == std::string::npos || !fits(patch, name)) return name;
    const bool isMatte = vmt.isOn("$basetexturenoenvmap");
    std::erase_if(vmt.body.pairs, [&](const auto& pair) {
      return std::ranges::count(kSecondLayerKeys, pair.first) > 0 || (isMatte && pair.first == "$envmap");
    });
    vmt.shader = vmt.body.name = "LightmappedGeneric";
    level_.packedFiles[pathOf(patch)] = textOf(vmt.body);
    vmts_[patch] = std::move(vmt);
    return patch;
  }

  std::string withCubemap(const std::string& name, const Cubemap& cubemap, int depth = 0) {
    std::string patch = cubemapPatchName(mapName_, name, cubemap);
    if (depth == kDeepestPatch || !fits(patch, name)) return name;
    // Being listed at once ends a ring of materials that name each other.
    if (!level_.packedFiles.try_emplace(pathOf(patch)).second) return patch;
    const Vmt& vmt = vmtOf(name);
    VmtBlock changes = reflecting(vmt.body, cubemapTextureName(mapName_, cubemap));
    changes.name = "replace";
    for (const char* key : kDependentKeys) {
      const std::string other = materialNameOf(vmt.text(key));
      if (!other.empty() && other != name && reflects(other, 0))
        changes.pairs.emplace_back(key, withCubemap(other, cubemap, depth + 1));
    }
    level_.packedFiles[pathOf(patch)] = textOf({"patch", {{"include", pathOf(name)}}, {changes}});
    return patch;
  }

  /// The texinfo with the copy of its material that has this name.
  int renamed(int texinfo, const std::string& name) {
    const int original = level_.texinfos[texinfo].texture;
    if (level_.materials[original].texture.name == name) return texinfo;
    const auto [material, isNewMaterial] = materials_.try_emplace(name, countOf(level_.materials));
    if (isNewMaterial) {
      Material copy = level_.materials[original];
      copy.texture.name = name;
      if (copy.original < 0) copy.original = original;
      level_.materials.push_back(std::move(copy));
    }
    const auto [entry, isNew] = texinfos_.try_emplace({texinfo, material->second}, countOf(level_.texinfos));
    if (isNew) level_.texinfos.emplace_back(Texinfo(level_.texinfos[texinfo])).texture = material->second;
    return entry->second;
  }

  Level& level_;
  const std::string& mapName_;
  SearchPaths& content_;
  const Target& target_;
  Diagnostics& diagnostics_;
  std::map<std::string, Vmt> vmts_;
  std::set<std::string> tooLong_;
  std::map<std::string, int> materials_;
  std::map<std::pair<int, int>, int> texinfos_;
};

}  // namespace

void patchMaterials(Level& level, const std::string& mapName, SearchPaths& content, const Target& target,
                    Diagnostics& diagnostics) {
  Patcher patcher(level, mapName, content, target, diagnostics);
  patcher.patchBlends();
  patcher.patchReflections();
}

}  // namespace mapc
