#include "pipeline/brush_prints.h"

#include <algorithm>
#include <unordered_set>

#include "geometry/bounds_tree.h"
#include "geometry/tolerances.h"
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

using PrintedParts = std::vector<std::pair<uint32_t, Difference::Part>>;

/// What is in no one brush: the model's box, and which of two sides in one place is drawn.
uint32_t hashOfWhole(const BrushModel& model, const PrintedParts& parts, const Level& level) {
  const std::span brushes = model.brushes.of(level.brushes);
  std::vector<Bounds> boxes;
  for (const Brush& brush : brushes) boxes.push_back(brush.bounds);
  const BoundsTree neighbours(boxes);
  uint64_t order = 0;
  for (size_t i = 0; i < brushes.size(); ++i) {
    neighbours.forEachTouching(grown(boxes[i], -kContactDistance), [&](int other) {
      const auto isShared = [&](const Side& side) {
        return std::ranges::count(brushes[other].sides, side.plane, &Side::plane) > 0;
      };
      if (brushes[i].precedence < brushes[other].precedence && std::ranges::any_of(brushes[i].sides, isShared))
        order += scramble(uint64_t{parts[i].first} << 32 | parts[other].first);
    });
  }
  Print print;
  print.addBits(order);
  print.add(model.bounds.min());
  print.add(model.bounds.max());
  return print.hash();
}

/// The last is of the model as a whole.
PrintedParts printedParts(const Level& level, int index) {
  const BrushModel& model = level.models[index];
  PrintedParts parts;
  for (const Brush& brush : model.brushes.of(level.brushes))
    parts.push_back({hashOf(brush, level), {level.sourceOf(brush), brush.bounds.center()}});
  for (const Entity& entity : std::span(level.entities).first(index == 0 ? level.entities.size() : 0)) {
    const bool shapesVis = forcesSight(entity);
    if (!shapesVis && entity.number("_noambient").value_or(0) == 0) continue;
    Print print;
    shapesVis ? print.add(entity) : print.add(entity.className());
    parts.push_back({print.hash(), {entity.source, entity.origin()}});
  }
  parts.push_back({hashOfWhole(model, parts, level), {level.entities[model.entity].source, model.bounds.center()}});
  return parts;
}

}  // namespace

bool forcesSight(const Entity& entity) {
  return entity.is("info_overview_point") || entity.is("info_portal") || entity.is("info_leaf");
}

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
  std::vector<PrintedParts> parts(level.models.size());
  for (int model = 0; model < countOf(parts); ++model) parts[model] = printedParts(level, model);
  return [&world, parts = std::move(parts)](int model, int stored) {
    const std::span all(world.brushPrints[stored]);
    const std::span prints = all.first(std::max<size_t>(all.size(), 1) - 1);
    std::unordered_multiset<uint32_t> left;
    for (const World::BrushPrint& print : prints) left.insert(print.hash);
    Difference difference;
    for (const auto& [hash, part] : std::span(parts[model]).first(parts[model].size() - 1)) {
      if (!left.extract(hash)) difference.added.push_back(part);
    }
    for (const World::BrushPrint& print : prints) {
      if (left.extract(print.hash)) difference.removed.emplace_back(Vec3f(print.place.data()).cast<double>());
    }
    const auto& [hash, whole] = parts[model].back();
    if (difference.empty() && (all.empty() || all.back().hash != hash)) difference.added.push_back(whole);
    return difference;
  };
}

}  // namespace mapc
