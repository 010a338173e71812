#include "pipeline/brush_prints.h"

#include <algorithm>
#include <unordered_map>

#include "support/hash.h"

namespace mapc {
namespace {

/// These go into stored maps, so what they are made from must not change.
class Print {
 public:
  void add(double number) { hash_ = scramble(hash_ ^ std::bit_cast<uint32_t>(static_cast<float>(number) + 0.0F)); }
  void add(const Vec3& vector) {
    std::ranges::for_each(vector, [&](double number) { add(number); });
  }
  void add(const Plane& plane) {
    add(plane.normal);
    add(plane.dist);
  }
  void add(std::string_view text) {
    for (const unsigned char c : text) add(c);
    add(-1);
  }
  void add(const Entity& entity) {
    for (const auto& [key, value] : entity.pairs) {
      add(key);
      add(value);
    }
  }
  void addBits(uint64_t bits) { hash_ = scramble(hash_ ^ bits); }

  [[nodiscard]] uint32_t hash() const { return static_cast<uint32_t>(hash_); }

 private:
  uint64_t hash_ = 0;
};

uint32_t hashOf(const Brush& brush, const Level& level) {
  Print print;
  print.addBits(static_cast<uint64_t>(brush.contents));
  for (const int number : {brush.level(), brush.chopDown, brush.chopUp, brush.precedence.first}) print.add(number);
  for (const bool flag : {brush.isMirrored, brush.keepsTouching, brush.splitsFaces}) print.addBits(flag ? 1 : 0);
  for (const int shape : brush.hullShapes) {
    print.add(shape == kNotInHull ? 0 : 1);
    if (shape == kNotInHull) continue;
    for (const Polytope::Facet& facet : level.hullShapes[shape].facets()) print.add(facet.plane);
  }
  if (brush.group != kNoGroup) print.add(level.groups[brush.group]);
  for (const Side& side : brush.sides) {
    print.add(side.plane);
    print.add(level.materialOf(side).texture.name);
    print.addBits(static_cast<uint64_t>(level.flagsOf(side)));
    for (const ProjectionAxis& axis : level.texinfos[side.texinfo].texels) print.add(Plane{axis.vector(), axis.offset});
  }
  return print.hash();
}

std::vector<std::pair<uint32_t, Difference::Part>> printedParts(const Level& level, int index) {
  const BrushModel& model = level.models[index];
  std::vector<std::pair<uint32_t, Difference::Part>> parts;
  for (const Brush& brush : model.brushes.of(level.brushes))
    parts.push_back({hashOf(brush, level), {level.sourceOf(brush), brush.bounds.center()}});
  if (index > 0) {
    Print box;
    box.add(model.bounds.min());
    box.add(model.bounds.max());
    parts.push_back({box.hash(), {level.entities[model.entity].source, model.bounds.center()}});
    return parts;
  }
  for (const Entity& entity : level.entities) {
    const bool shapesVis = entity.is("info_overview_point") || entity.is("info_portal") || entity.is("info_leaf");
    if (!shapesVis && entity.number("_noambient").value_or(0) == 0) continue;
    Print print;
    shapesVis ? print.add(entity) : print.add(entity.className());
    parts.push_back({print.hash(), {entity.source, entity.origin()}});
  }
  return parts;
}

}  // namespace

std::vector<std::vector<World::BrushPrint>> printsOf(const Level& level) {
  std::vector<std::vector<World::BrushPrint>> prints(level.models.size());
  for (int model = 0; model < countOf(prints); ++model) {
    for (const auto& [hash, part] : printedParts(level, model)) {
      const Vec3f place = part.place.cast<float>();
      prints[model].push_back({hash, {place.x(), place.y(), place.z()}});
    }
  }
  return prints;
}

Comparison comparisonOfPrints(const Level& level, const World& world) {
  std::vector<std::vector<std::pair<uint32_t, Difference::Part>>> parts(level.models.size());
  for (int model = 0; model < countOf(parts); ++model) parts[model] = printedParts(level, model);
  return [&world, parts = std::move(parts)](int model, int stored) {
    std::unordered_multimap<uint32_t, const World::BrushPrint*> left;
    for (const World::BrushPrint& print : world.brushPrints[stored]) left.emplace(print.hash, &print);
    Difference difference;
    for (const auto& [hash, part] : parts[model]) {
      const auto same = left.find(hash);
      same == left.end() ? difference.added.push_back(part) : static_cast<void>(left.erase(same));
    }
    for (const World::BrushPrint& print : world.brushPrints[stored]) {
      if (left.erase(print.hash) > 0) difference.removed.emplace_back(Vec3f(print.place.data()).cast<double>());
    }
    return difference;
  };
}

}  // namespace mapc
