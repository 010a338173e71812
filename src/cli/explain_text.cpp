#include "cli/explain_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/map_words.h"
#include "geometry/angles.h"
#include "inspect/drawn_faces.h"
#include "lumps/prop_lumps.h"
#include "support/printable.h"

namespace mapc {
namespace {

constexpr int kMostListed = 10;
/// Of the lights that nothing blocks, and that still give nothing.
constexpr int kMostNearest = 4;

std::string wordsForPlace(const Vec3f& place) { return mapc::wordsForPlace(Vec3(place.cast<double>())); }

std::string wordsForCause(const World& world, const LightShare& share) {
  constexpr std::array kSteps{
      "sky",
      "bounce",
      "lights that raise what is darker",
      "ambient occlusion",
      "the light at its model's middle, as the face starts in a wall",
      "moved to match the next face",
      "the face's own glow",
      "ambient light",
      "minimum light",
      "lights that darken",
      "mixed with the light on the face's back",
      "cut to the brightest that may be stored",
      "rounding",
      "dropped: too faint, or the face has too many styles",
      "copied from another luxel",
  };
  static_assert(kSteps.size() == 1 + static_cast<size_t>(LightCause::Copy) - static_cast<size_t>(LightCause::Sky));
  switch (share.cause) {
    case LightCause::Lamp:
      return fmt::format("{} at {}", share.subject < 0 ? "a lamp" : wordsForEntity(world.entities[share.subject]),
                         wordsForPlace(share.place));
    case LightCause::Sun:
      return fmt::format("the sun, {:.0f} degrees up toward yaw {:.0f}",
                         std::asin(std::clamp(share.place.z(), -1.0F, 1.0F)) / radians(1),
                         std::atan2(share.place.y(), share.place.x()) / radians(1));
    case LightCause::Dome:
      return "the sky's dome, or a wide sun";
    case LightCause::Glow:
      return fmt::format("the glow of {}, most from {}", printable(world.textures[share.subject].name),
                         wordsForPlace(share.place));
    default:
      return kSteps.at(static_cast<size_t>(share.cause) - static_cast<size_t>(LightCause::Sky));
  }
}

std::string wordsForReason(const World& world, const MissedLight& miss) {
  using enum MissedLight::Reason;
  const std::string where = miss.at ? " at " + wordsForPlace(*miss.at) : "";
  switch (miss.reason) {
    case Face:
      return fmt::format("blocked by {}{}", wordsForFace(world, miss.blocker), where);
    case HiddenSide:
      return "blocked by a side that is unlit or not drawn" + where;
    case Prop:
      return fmt::format("blocked by the static prop {}{}", printable(readStaticProps(world).at(miss.blocker).model),
                         where);
    case Screen:
      return "blocked by a cut-out, a model's own shadow or the 3D skybox, or lost at a soft shadow's edge";
    case NoSky:
      return "its sky is not that way";
    case Pvs:
      return "nothing blocks it, but it is outside the PVS";
    case Channel:
      return "it is on another channel";
    case Behind:
      return "it is behind the surface";
    case Cone:
      return "it points elsewhere";
    default:
      return "it does not reach so far";
  }
}

std::string columnsOf(const Rgb& light) {
  // Adding zero turns -0 into 0.
  const Rgb shown = (100 * light).round() / 100 + 0.0F;
  return fmt::format("{:8.2f} {:8.2f} {:8.2f}", shown[0], shown[1], shown[2]);
}

void printStyle(const World& world, const StyleAccount& style, bool listsAll) {
  const float whole = std::max(style.stored.sum(), style.sum().sum());
  const auto row = [&](const Rgb& light, std::string_view words) {
    const std::string share =
        whole > 0 ? fmt::format("{:.1f}%", std::round(1000 * light.sum() / whole) / 10 + 0.0F) : "";
    fmt::print("{} {:>7}  {}\n", columnsOf(light), share, words);
  };
  fmt::print("\n{}\n{:>8} {:>8} {:>8}\n", style.style == 0 ? "steady light" : fmt::format("style {}", style.style),
             "red", "green", "blue");
  // The sources come first, the brightest of them first.
  const auto steps =
      std::ranges::find_if(style.shares, [](const LightShare& share) { return share.cause >= LightCause::Sky; });
  const auto faint =
      !listsAll && steps - style.shares.begin() > kMostListed + 1 ? style.shares.begin() + kMostListed : steps;
  for (auto share = style.shares.begin(); share != faint; ++share) row(share->light, wordsForCause(world, *share));
  if (faint != steps)
    row(StyleAccount{0, {faint, steps}}.sum(), fmt::format("{} fainter lights (--all lists them)", steps - faint));
  for (auto share = steps; share != style.shares.end(); ++share) row(share->light, wordsForCause(world, *share));
  row(style.sum(), "sum");
  row(style.stored, "stored in the map");
  if ((style.stored - style.sum()).abs().maxCoeff() >= 0.005F) row(style.stored - style.sum(), "unaccounted for");
}

void printMissed(const World& world, const std::vector<MissedLight>& missed, bool listsAll) {
  if (!missed.empty()) fmt::print("\nlights that give it nothing, and what each would add\n");
  int blocked = 0;
  int others = 0;
  int unlisted = 0;
  for (const MissedLight& miss : missed) {
    const bool wouldShow = (miss.source.light > 0).any();
    if ((wouldShow ? ++blocked > kMostListed : ++others > kMostNearest) && !listsAll) {
      ++unlisted;
      continue;
    }
    fmt::print("{:26}  {}: {}\n", wouldShow ? columnsOf(miss.source.light) : "", wordsForCause(world, miss.source),
               wordsForReason(world, miss));
  }
  if (unlisted > 0) fmt::print("{:26}  {} more, fainter or farther (--all lists them)\n", "", unlisted);
}

float errorOf(const LuxelAccount& account) {
  float worst = 0;
  for (const StyleAccount& style : account.styles) worst = std::max(worst, style.error());
  return worst;
}

void printChain(const SightAccount& account) {
  bool wasVisible = true;
  for (const SightAccount::Step& step : account.chain) {
    fmt::print("  a portal at {}, of {:.0f} square units, into cluster {}{}\n",
               mapc::wordsForPlace(centre(step.portal)), area(step.portal), step.cluster,
               wasVisible && !step.isVisible ? ": hidden from the first point" : "");
    wasVisible = step.isVisible;
  }
}

/// Nothing where no drawn face parts the points.
std::optional<DrawnFaces::Hit> faceBetween(const World& world, const std::array<Vec3, 2>& points) {
  const Vec3 way = points[1] - points[0];
  if (way.isZero()) return std::nullopt;
  RayPacket ray;
  ray.set(0, points[0].cast<float>(), way.normalized().cast<float>(), 0);
  const std::optional<DrawnFaces::Hit> hit = DrawnFaces(world).trace(ray, 1).front();
  return hit && (hit->point.cast<double>() - points[0]).norm() < way.norm() ? hit : std::nullopt;
}

std::string wordsForChain(const World& world, const std::array<Vec3, 2>& points, const SightAccount& account) {
  using enum SightChain::Kind;
  const bool sees = account.sees[0] || account.sees[1];
  const bool hasFog = (world.leaves.back().flags & World::Leaf::kRadialVis) != 0;
  const char* despite =
      sees     ? ""
      : hasFog ? "The fog's far plane parts them. "
               : "The compiler took something on the way, such as a liquid, for a wall, or else it erred. ";
  switch (account.kind) {
    case Straight: {
      const std::optional<DrawnFaces::Hit> hit = faceBetween(world, points);
      const std::string way =
          account.chain.empty() ? "No portal parts them." : "The line between them passes these portals.";
      if (!hit) return despite + way;
      return fmt::format("{}They are parted by {} at {}, but detail, terrain and entities hide nothing from vis.\n{}",
                         despite, wordsForFace(world, hit->face), wordsForPlace(hit->point), way);
    }
    case Sightline:
      return fmt::format(
          "{}The line between the points is blocked, but the PVS is of whole clusters.\nThe line from {} to {} joins "
          "them through these portals.",
          despite, mapc::wordsForPlace(account.line[0]), mapc::wordsForPlace(account.line[1]));
    case Sliver:
      return "The line between the points is blocked, but the PVS is of whole clusters.\nThe portal flow leaves a "
             "sliver of sight through these portals.";
    case None:
      return sees ? "No portals join them, so an entity or the compiler asked for that."
                  : "No portals join them: walls seal one from the other.";
    default:
      break;
  }
  if (!sees || world.visibility.empty())
    return "No line was found from one cluster to the other. This is the shortest way round.";
  return fmt::format(
      "{} Vis errs toward visible, most of all when it is fast.\nThis is the shortest way round.",
      account.kind == Route
          ? "Yet no line passes any chain of portals between their clusters."
          : "No line between their clusters was found, though there are too many chains to try them all.");
}

}  // namespace

void printLightAccount(const World& world, const LuxelAccount& account, bool listsAll) {
  fmt::print("luxel {} {} of {}, lit at {}\n", account.luxel[0], account.luxel[1], wordsForFace(world, account.face),
             wordsForPlace(account.place));
  if (account.isBorrowed) fmt::print("It has no sample of its own, and takes the light of its neighbours.\n");
  for (const StyleAccount& style : account.styles) {
    const bool isRoundedAway = style.style != 0 && (style.stored == 0).all() &&
                               style.shares.back().cause == LightCause::Rounding && style.error() <= kExplained;
    if (listsAll || !isRoundedAway) printStyle(world, style, listsAll);
  }
  printMissed(world, account.missed, listsAll);
  if (errorOf(account) <= kExplained) return;
  fmt::print(
      "\nThe shares are what mapc would bake, and miss the map's luxel by {:.0f}%. Another compiler lit it, or it was\n"
      "built with other options, content or .rad files: give explain the same ones.\n",
      100 * errorOf(account));
}

void printAgreement(std::span<const LuxelAccount> accounts) {
  std::vector<float> errors;
  std::ranges::transform(accounts, std::back_inserter(errors), errorOf);
  std::ranges::sort(errors);
  fmt::print("{} of {} luxels are explained within {:.0f}%; the median error is {:.2f}%, and the worst {:.2f}% at {}\n",
             std::ranges::upper_bound(errors, kExplained) - errors.begin(), errors.size(), 100 * kExplained,
             100 * errors[errors.size() / 2], 100 * errors.back(),
             wordsForPlace(std::ranges::max_element(accounts, {}, errorOf)->place));
}

void printSightAccount(const World& world, const std::array<Vec3, 2>& points, const SightAccount& account) {
  for (size_t end = 0; end < 2; ++end) {
    const auto [leaf, cluster, area] = account.ends[end];
    fmt::print("{} is in {}\n", mapc::wordsForPlace(points[end]),
               cluster < 0
                   ? "a wall, or outside the map"
                   : fmt::format("cluster {}{}", cluster,
                                 world.family == Family::Source ? fmt::format(", leaf {}, area {}", leaf, area) : ""));
  }
  if (account.ends[0].cluster < 0 || account.ends[1].cluster < 0) {
    fmt::print("\nThe PVS says nothing of such a place. Move the point into the open.\n");
    return;
  }
  const auto [there, back] = account.sees;
  fmt::print("\n{}\n", world.visibility.empty() ? "The map has no visibility data, so everything sees everything."
                       : there == back          ? (there ? "They see each other." : "They do not see each other.")
                       : there                  ? "The first sees the second, but not the other way round."
                                                : "The second sees the first, but not the other way round.");
  if (world.family == Family::Source && (there || back) && account.ends[0].area != account.ends[1].area)
    fmt::print("They are in different areas, so a closed areaportal hides one from the other.\n");
  fmt::print("{}\n", wordsForChain(world, points, account));
  printChain(account);
}

}  // namespace mapc
