#include "radiosity/prop_light.h"

#include <numeric>

#include "radiosity/prop_patches.h"
#include "world/share_out.h"

namespace mapc {
namespace {

/// Vertices that are about this near each other and face alike share their indirect light.
constexpr float kSharedWithin = 8;
/// Off the surface, which another prop or a floor may share.
constexpr float kLift = 0.25F;
/// What Source takes for the cosine of a prop that ignores its normals.
constexpr float kMeanCosine = 0.35F;
/// A point that is deeper than this in terrain never shows.
constexpr float kDeepestInTerrain = 128;

/// Calls `visit(block, first)` for each packet of `count` points, which `pointOf` gives by number.
template <class PointOf, class Visit>
void forEachBlock(int count, const Reception& reception, const PointOf& pointOf, const Visit& visit) {
  for (int first = 0; first < count; first += kPacketSize) {
    SampleBlock block;
    block.reception = reception;
    for (int lane = 0; lane < std::min(kPacketSize, count - first); ++lane) {
      const auto& point = pointOf(first + lane);
      block.set(lane, point.position, {point.normal, {}, {}, {}});
    }
    visit(block, first);
  }
}

template <class Points>
Bounds boundsOfPoints(const Points& points) {
  Eigen::AlignedBox3f box;
  for (const auto& point : points) box.extend(point.position);
  return box.cast<double>();
}

/// A vertex in a wall, beyond one or under the ground would blacken the part of its triangles that shows.
void digOut(const LitScene& scene, const PlacedProp& prop, std::vector<LitPoint>& points) {
  const std::vector<const ShadowBrush*> brushes = scene.brushesTouching(boundsOfPoints(points));
  const auto isBuried = [&](const Vec3f& point) {
    return scene.clusterAt(point) < 0 ||
           std::ranges::any_of(brushes, [&](const ShadowBrush* brush) { return brush->buries(point); });
  };
  std::vector<Vec3f> open;
  std::vector<LitPoint*> buried;
  for (LitPoint& point : points) isBuried(point.position) ? buried.push_back(&point) : open.push_back(point.position);
  if (prop.refuge && scene.clusterAt(*prop.refuge) >= 0 && !scene.isBuried(*prop.refuge)) open = {*prop.refuge};
  constexpr size_t kMostSearched = 256;
  for (LitPoint* point : open.empty() ? std::vector<LitPoint*>() : buried) {
    Vec3f out = open.front();
    for (size_t i = 0; i < open.size(); i += open.size() / kMostSearched + 1) {
      if ((open[i] - point->position).squaredNorm() < (out - point->position).squaredNorm()) out = open[i];
    }
    for (Vec3f in = point->position; (in - out).norm() > kLift;) {
      const Vec3f middle = (in + out) / 2;
      (isBuried(middle) ? in : out) = middle;
    }
    point->position = out;
  }

  if (scene.terrains.empty()) return;
  forEachBlock(
      countOf(points), {}, [&](int i) { return points[i]; },
      [&](const SampleBlock& block, int first) {
        RayPacket up;
        forEachBitOfWord(block.lanes, [&](int lane) {
          up.set(lane, points[first + lane].position, Vec3f::UnitZ(), kDeepestInTerrain);
        });
        scene.lookPastProps(up, block.lanes);
        forEachBitOfWord(block.lanes, [&](int lane) {
          if (scene.hitsTerrain(up, lane) && !up.hitFront(lane))
            points[first + lane].position.z() += up.far[lane] + kSampleLift;
        });
      });
}

std::vector<RangeLight> lightOnProp(const LitScene& scene, const DirectLight& direct, const Surroundings& surroundings,
                                    int index) {
  const PlacedProp& prop = scene.plan.props[index];
  const PropPoints& own = scene.plan.pointSets[prop.points];
  std::vector<LitPoint> points;
  points.reserve(own.points.size());
  for (const LitPoint& point : own.points) {
    const Vec3f normal = (prop.placement.linear() * point.normal).normalized();
    points.push_back({prop.placement * point.position + kLift * normal, normal});
  }
  if (points.empty()) return {};
  digOut(scene, prop, points);

  std::vector<std::pair<uint64_t, int>> order;
  for (int i = 0; i < countOf(points); ++i)
    order.emplace_back(neighbourhoodOf(points[i], own.areTexels ? 0.5F : kSharedWithin), i);
  std::ranges::sort(order);
  std::vector<int> starts;
  for (int i = 0; i < countOf(order); ++i) {
    if (i == 0 || order[i].first != order[i - 1].first) starts.push_back(i);
  }
  const int groups = countOf(starts);
  starts.push_back(countOf(order));

  Reception reception{.prop = index};
  if (prop.ignoresNormals) reception = {.isTwoSided = true, .power = 0, .scale = kMeanCosine, .prop = index};
  std::vector<RangeLight> light(points.size());
  const auto middleOf = [&](int group) { return points[order[(starts[group] + starts[group + 1]) / 2].second]; };
  forEachBlock(groups, reception, middleOf, [&](const SampleBlock& block, int first) {
    const Surroundings::Lanes arriving = surroundings.arrivingAt(block);
    forEachBitOfWord(block.lanes, [&](int lane) {
      for (int i = starts[first + lane]; i < starts[first + lane + 1]; ++i) light[order[i].second] = arriving[lane];
    });
  });

  // The game adds the lights that it can switch.
  std::vector<const Light*> lights = direct.lightsInto(boundsOfPoints(points));
  std::erase_if(lights, [](const Light* each) { return each->style != 0; });
  const auto inOrder = [&](int i) { return points[order[i].second]; };
  forEachBlock(countOf(points), reception, inOrder, [&](const SampleBlock& block, int first) {
    shineAll(scene, lights, block,
             [&](int lane, int, const RangeLight& more) { light[order[first + lane].second] += more; });
  });
  return light;
}

/// Calls `take(point, style, light)` with the direct light of some points that are near each other.
template <class Point, class Take>
void shineOnPacket(const LitScene& scene, const DirectLight& direct, std::span<const Point> points, const Take& take) {
  const std::vector<const Light*> lights = direct.lightsInto(boundsOfPoints(points));
  forEachBlock(
      countOf(points), {}, [&](int i) { return points[i]; },
      [&](const SampleBlock& block, int first) {
        shineAll(scene, lights, block,
                 [&](int lane, int style, const RangeLight& light) { take(first + lane, style, light); });
      });
}

/// Has `light(run, results)` fill in runs of a few packets that together make up `whole`, and gives each point's
/// result to `store(point, result)`.
template <class Result, class Light, class Store>
void shareInRuns(std::string_view step, Range whole, Runner& runner, const Result& blank, const Light& light,
                 const Store& store) {
  constexpr int kRun = 4 * kPacketSize;
  const auto lightRun = [&](int run) {
    std::vector<Result> results(std::min(kRun, whole.count - run * kRun), blank);
    light(Range{whole.first + run * kRun, countOf(results)}, results);
    return results;
  };
  shareOut(runner, step, (whole.count + kRun - 1) / kRun, lightRun, [&](int run, const std::vector<Result>& results) {
    for (int i = 0; i < countOf(results); ++i) store(whole.first + run * kRun + i, results[i]);
  });
}

}  // namespace

void lightPropPatches(const LitScene& scene, const DirectLight& direct, const Patches& patches, int style,
                      std::span<Bounce> ranges, Runner& runner) {
  const auto lightRun = [&](Range run, std::span<RangeLight> sums) {
    shineOnPacket(scene, direct, run.of(patches.all()), [&](int patch, int lightStyle, const RangeLight& light) {
      if (lightStyle == style) sums[patch] += light;
    });
  };
  shareInRuns<RangeLight>("", patches.onProps(), runner, RangeLight::Zero(), lightRun,
                          [&](int patch, const RangeLight& light) {
                            for (int range = 0; range < countOf(ranges); ++range)
                              ranges[range].primary.direct[patch] += light.col(range);
                          });
}

void lightProps(const LitScene& scene, const DirectLight& direct, const Surroundings& surroundings, Runner& runner,
                std::span<BakedLight> ranges) {
  const LightPlan& plan = scene.plan;
  for (BakedLight& range : ranges) {
    range.props.resize(plan.props.size());
    range.details.resize(plan.details.size());
  }
  const auto lightProp = [&](int index) {
    return plan.props[index].points < 0 ? std::vector<RangeLight>() : lightOnProp(scene, direct, surroundings, index);
  };
  shareOut(runner, "static props", plan.pointSets.empty() ? 0 : countOf(plan.props), lightProp,
           [&](int index, const std::vector<RangeLight>& points) {
             for (const RangeLight& light : points) {
               for (int range = 0; range < countOf(ranges); ++range)
                 ranges[range].props[index].emplace_back(light.col(range));
             }
           });

  using ByStyle = std::map<int, RangeLight>;
  const auto lightDetails = [&](Range run, std::span<ByStyle> sums) {
    const auto take = [&](int detail, int style, const RangeLight& light) {
      sums[detail].try_emplace(style, RangeLight::Zero()).first->second += light;
    };
    const std::span<const LitPoint> points = run.of(plan.details);
    shineOnPacket(scene, direct, points, take);
    forEachBlock(
        run.count, {.isTwoSided = true}, [&](int i) { return points[i]; },
        [&](const SampleBlock& block, int first) {
          const Surroundings::Lanes arriving = surroundings.arrivingAt(block);
          forEachBitOfWord(block.lanes, [&](int lane) { take(first + lane, 0, arriving[lane]); });
        });
  };
  shareInRuns("detail props", {0, countOf(plan.details)}, runner, ByStyle(), lightDetails,
              [&](int detail, const ByStyle& sums) {
                for (const auto& [style, light] : sums) {
                  for (int range = 0; range < countOf(ranges); ++range)
                    ranges[range].details[detail][style] = light.col(range);
                }
              });
}

}  // namespace mapc
