#include "world/target.h"

#include <algorithm>

#include "support/text.h"

namespace mapc {
namespace {

constexpr std::array kHl2Apps{215, 218, 220, 380, 400, 420, 243730};
constexpr std::array kTf2Apps{240, 300, 320, 440, 243750};
constexpr std::array kGmodApps{4000};
constexpr std::array kPortal2Apps{620};
constexpr std::array kL4d2Apps{550};
constexpr std::array kSwarmApps{630, 563560};
constexpr std::array kCsgoApps{730};

constexpr Limits kVersion21Limits{.entities = 16384};

constexpr std::array kTargets{
    Target{.name = "hl2", .appIds = kHl2Apps},
    Target{.name = "tf2", .appIds = kTf2Apps, .staticPropVersion = 10, .escapeSeparatesOutputs = true},
    Target{.name = "gmod",
           .appIds = kGmodApps,
           .staticPropVersion = 10,
           .escapeSeparatesOutputs = true,
           .gratesApart = true},
    Target{.name = "portal2",
           .appIds = kPortal2Apps,
           .bspVersion = 21,
           .staticPropVersion = 9,
           .vtfMinorVersion = 5,
           .escapeSeparatesOutputs = true,
           .gratesApart = true,
           .thinSides = true,
           .faceBrushes = true,
           .limits = kVersion21Limits},
    Target{.name = "l4d2",
           .appIds = kL4d2Apps,
           .bspVersion = 21,
           .lumpVersionFirst = true,
           .staticPropVersion = 9,
           .defaultRange = DynamicRange::High,
           .escapeSeparatesOutputs = true,
           .gratesApart = true,
           .limits = kVersion21Limits},
    Target{.name = "swarm",
           .appIds = kSwarmApps,
           .bspVersion = 21,
           .staticPropVersion = 9,
           .vtfMinorVersion = 5,
           .defaultRange = DynamicRange::High,
           .escapeSeparatesOutputs = true,
           .gratesApart = true,
           .thinSides = true,
           .limits = kVersion21Limits},
    Target{.name = "csgo",
           .appIds = kCsgoApps,
           .bspVersion = 21,
           .staticPropVersion = 11,
           .vtfMinorVersion = 5,
           .defaultRange = DynamicRange::High,
           .escapeSeparatesOutputs = true,
           .gratesApart = true,
           .thinSides = true,
           .faceBrushes = true,
           .limits = kVersion21Limits},
    Target{.name = "quake", .family = Family::Quake, .bspVersion = 29},
    Target{.name = "goldsrc", .family = Family::GoldSrc, .bspVersion = 30},
};

template <class Matches>
const Target* firstTarget(const Matches& matches) {
  const auto found = std::ranges::find_if(kTargets, matches);
  return found == kTargets.end() ? nullptr : &*found;
}

}  // namespace

std::span<const Target> allTargets() { return kTargets; }

const Target* findTarget(std::string_view name) {
  return firstTarget([&](const Target& target) { return equalIgnoringCase(target.name, name); });
}

const Target* findTargetOfApp(int appId) {
  return firstTarget([&](const Target& target) { return std::ranges::count(target.appIds, appId) > 0; });
}

}  // namespace mapc
