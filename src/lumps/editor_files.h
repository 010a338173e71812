#pragma once

#include <span>
#include <string>

#include "world/portal_graph.h"

// The files beside a map that editors load to show its portals and its leak.
namespace mapc {

/// A .prt file.
std::string writePortalFile(const PortalGraph& graph);
/// A .lin file.
std::string writeLeakFile(std::span<const Vec3> trail);
/// A .pts file. Its points are close together, as the games draw only them and not the lines between.
std::string writePointFile(std::span<const Vec3> trail);

}  // namespace mapc
