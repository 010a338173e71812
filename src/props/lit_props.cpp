#include "props/lit_props.h"

#include <fmt/format.h>

#include "lumps/prop_light_files.h"
#include "lumps/prop_lumps.h"
#include "support/input_limits.h"
#include "support/text.h"

namespace mapc {
namespace {

constexpr int kLargestLightmap = 2048;
/// A detail prop in a style that gives it less than this is not worth the game's time.
constexpr float kFaintestStyle = 1.0F / 1024;

}  // namespace

LitProps::LitProps(const World& world, const LightOptions& options, SearchPaths& content, Diagnostics& diagnostics)
    : options_(options),
      content_(content),
      diagnostics_(diagnostics),
      models_(world.pakfile, content, diagnostics),
      statics_(readStaticProps(world)),
      details_(readDetailProps(world)) {
  // A map keeps baked props once it has them, and a prop that asks for a lightmap is broken without one.
  options_.propVertices |=
      hasVertexLight(world, DynamicRange::Low) || hasVertexLight(world, DynamicRange::High) ||
      std::ranges::any_of(statics_, [](const StaticProp& prop) { return keyOf(prop).second[0] > 0; });
}

LitProps::PointsKey LitProps::keyOf(const StaticProp& prop) {
  if ((prop.flags & StaticProp::kNoLightmap) != 0) return {prop.model, {}};
  const auto side = [&](int axis) { return std::clamp<int>(prop.lightmapSize[axis], 1, kLargestLightmap); };
  return {prop.model, {side(0), side(1)}};
}

LitPoint LitProps::pointOf(const DetailProp& prop) {
  Vec3 middle = Vec3::Zero();
  if (prop.look.shape == DetailLook::Shape::Model) {
    if (const ModelHeader* header = models_.headerOf(prop.look.model)) middle = header->hull.center();
  } else {
    const auto [left, top, right, bottom] = prop.look.sprite.corners;
    middle = Vec3(0, left + right, top + bottom) * prop.scale / 2;
  }
  const Eigen::Matrix3d turn = rotationOf(prop.angles.cast<double>());
  // It stands on the ground, which must not shadow it.
  middle.z() = std::max(middle.z(), 1.0);
  return {prop.origin + (turn * middle).cast<float>(), turn.col(2).cast<float>()};
}

void LitProps::addTo(LightPlan& plan, const RadRules& rad) {
  for (const DetailProp& prop : details_) plan.details.push_back(pointOf(prop));
  uint64_t luxels = 0;
  for (const StaticProp& prop : statics_) {
    const auto [width, height] = keyOf(prop).second;
    luxels += static_cast<uint64_t>(width) * height;
  }
  requireAtMost(luxels, kMostLuxels, "luxels on static props");
  ShadowShapes shapes(models_, options_, rad, content_, plan, diagnostics_);
  std::map<PointsKey, int> pointSets;
  for (const StaticProp& prop : statics_) {
    PlacedProp placed{prop.transform().cast<float>()};
    placed.bounces = options_.propBounce || (prop.extraFlags & StaticProp::kBouncesLight) != 0;
    placed.shape = shapes.shapeOf(prop, placed.bounces);
    placed.shadowsItself = (prop.flags & StaticProp::kNoSelfShadow) == 0;
    placed.ignoresNormals = (prop.flags & StaticProp::kIgnoresNormals) != 0;
    if ((prop.flags & StaticProp::kHasLightingOrigin) != 0) placed.refuge = prop.lightingOrigin;

    const PointsKey key = keyOf(prop);
    const bool isLit = options_.propVertices && ((prop.flags & StaticProp::kNoVertexLight) == 0 || key.second[0] > 0);
    if (const ModelMesh* mesh = isLit ? models_.meshOf(prop.model) : nullptr) {
      const auto [entry, isNew] = pointSets.try_emplace(key, countOf(plan.pointSets));
      placed.points = entry->second;
      if (isNew) {
        PropPoints& set = plan.pointSets.emplace_back(PropPoints{{}, key.second[0] > 0});
        for (const ModelMesh::Vertex& vertex : mesh->vertices) set.points.push_back({vertex.position, vertex.normal});
        if (set.areTexels)
          std::ranges::copy(lightmaps_.try_emplace(key, *mesh, key.second).first->second.points(),
                            std::back_inserter(set.points));
      }
    }
    plan.props.push_back(placed);
  }
  if (plan.shapes.empty() && plan.pointSets.empty()) plan.props.clear();
}

void LitProps::store(std::span<const DynamicRange> ranges, std::span<const BakedLight> baked, World& world) {
  if (options_.propVertices) storeStatic(ranges, baked, world);
  if (!details_.empty() && !baked.empty()) storeDetails(baked, world);
}

void LitProps::storeStatic(std::span<const DynamicRange> ranges, std::span<const BakedLight> baked, World& world) {
  std::vector<PakEntry> files = readPakEntries(world.pakfile);
  std::erase_if(files, [&](const PakEntry& file) {
    const DynamicRange range = file.name.starts_with("sp_hdr_") ? DynamicRange::High : DynamicRange::Low;
    const std::optional<Range> digits = propNumberIn(file.name);
    if (!digits || !(file.name.ends_with(".ppl") || std::ranges::count(ranges, range) > 0)) return false;
    const int index = parseInteger(file.name.substr(digits->first, digits->count)).value_or(0);
    if (baked.empty() || index >= countOf(statics_) || models_.meshOf(statics_[index].model) != nullptr) return true;
    diagnostics_.warn(
        "stale-prop-light",
        fmt::format("props with the model '{}' keep their old light, as it was not found", statics_[index].model));
    return false;
  });
  for (const DynamicRange range : ranges) setHasVertexLight(world, range, !baked.empty());
  for (size_t range = 0; range < baked.size(); ++range) {
    for (int index = 0; index < countOf(baked[range].props); ++index) {
      const std::span<const Rgb> light = baked[range].props[index];
      if (light.empty()) continue;
      const StaticProp& prop = statics_[index];
      const ModelMesh& mesh = *models_.meshOf(prop.model);
      const uint32_t checksum = models_.headerOf(prop.model)->checksum;
      std::vector<GroupLight> groups;
      for (const ModelMesh::StripGroup& group : mesh.groups) {
        GroupLight& own = groups.emplace_back(GroupLight{group.lod, {}});
        for (const int vertex : group.vertices) own.light.push_back(light[vertex]);
      }
      if ((prop.flags & StaticProp::kNoVertexLight) == 0)
        files.push_back(PakEntry::of(vertexLightName(index, ranges[range]), writeVertexLight(checksum, groups)));
      // Both ranges share one file, and vrad leaves HDR light in it.
      if (const auto lightmap = lightmaps_.find(keyOf(prop));
          lightmap != lightmaps_.end() && range + 1 == baked.size()) {
        files.push_back(
            PakEntry::of(propLightmapName(index),
                         writePropLightmap(checksum, groups, lightmap->first.second,
                                           lightmap->second.pictureOf(light.subspan(mesh.vertices.size())))));
      }
    }
  }
  world.pakfile = writePakEntries(files);
}

// A detail prop has one colour and one run of styles for both ranges. vrad leaves HDR light in the former.
void LitProps::storeDetails(std::span<const BakedLight> baked, World& world) {
  std::array<std::vector<DetailStyle>, 2> styles;
  for (size_t index = 0; index < details_.size(); ++index) {
    DetailProp& prop = details_[index];
    prop.light = Rgbe::encode(kLuxelScale * baked.back().details[index].at(0));
    prop.styles = {countOf(styles.front()), 0};
    for (const auto& [style, high] : baked.back().details[index]) {
      const Rgb& low = baked.front().details[index].at(style);
      if (style == 0 || low.max(high).maxCoeff() < kFaintestStyle) continue;
      // The game doubles these.
      styles[0].push_back({Rgbe::encode(kLuxelScale / 2 * low), static_cast<uint8_t>(style)});
      styles[1].push_back({Rgbe::encode(kLuxelScale / 2 * high), static_cast<uint8_t>(style)});
      ++prop.styles.count;
    }
    if (prop.styles.count == 0) prop.styles = {};
  }
  writeDetailProps(world, details_);
  writeDetailStyles(world, DynamicRange::Low, styles[0]);
  writeDetailStyles(world, DynamicRange::High, styles[1]);
}

}  // namespace mapc
