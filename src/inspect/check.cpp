#include "inspect/check.h"

#include <algorithm>

#include "inspect/rules/rules.h"
#include "world/format.h"

namespace mapc {
namespace {

struct Topic {
  const char* code;
  void (*check)(Inspection&);
  bool isForSourceOnly = false;
};

constexpr std::array kTopics{
    Topic{"check-file", rules::checkContainer},
    Topic{"check-entities", rules::checkEntities},
    Topic{"check-tree", rules::checkTree},
    Topic{"check-faces", rules::checkFaces},
    Topic{"check-collision", rules::checkCollision},
    Topic{"check-visibility", rules::checkVisibility},
    Topic{"check-light", rules::checkLight},
    Topic{"check-materials", rules::checkMaterials},
    Topic{"check-areas", rules::checkAreas, true},
    Topic{"check-water", rules::checkWater, true},
    Topic{"check-displacements", rules::checkDisplacements, true},
    Topic{"check-displacements", rules::checkDisplacementHulls, true},
    Topic{"check-overlays", rules::checkOverlays, true},
    Topic{"check-pakfile", rules::checkPakfile, true},
    Topic{"check-props", rules::checkProps, true},
    Topic{"check-physics", rules::checkPhysics, true},
};

}  // namespace

const Target& usualTargetOf(const World& world) {
  return *std::ranges::find_if(allTargets(), [&](const Target& target) { return hasFormatOf(world, target); });
}

std::vector<Diagnostic> checkBsp(std::string_view bytes, const World& world, const Target* target) {
  Inspection map(bytes, world, target, (target != nullptr ? *target : usualTargetOf(world)).limits);
  for (const Topic& topic : kTopics) {
    if (topic.isForSourceOnly && !map.isSource()) continue;
    map.beginTopic(topic.code);
    map.about("the file").attempt([&] { topic.check(map); });
  }
  return map.faults();
}

}  // namespace mapc
