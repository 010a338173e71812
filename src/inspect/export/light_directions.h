#pragma once

#include "inspect/scene/scene.h"

namespace mapc {

/// Per face and luxel, the unit vector toward where most of its light comes from; the normal where it is dark or even.
/// That is read from the three tilted lightmaps: the face's own where it is bumped, else those of `bumped`, the same
/// world lit with every face bumped, if there is one.
std::vector<std::vector<Vec3f>> lightDirectionsOf(const Scene& scene, const World& world, const World* bumped,
                                                  DynamicRange range);

}  // namespace mapc
