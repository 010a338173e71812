#pragma once

#include "geometry/vec.h"

namespace mapc {

/// Turns a map's axes, in which z is up, into glTF's, in which y is.
inline Eigen::Matrix3d gltfAxes() { return (Eigen::Matrix3d() << 1, 0, 0, 0, 0, 1, 0, -1, 0).finished(); }

}  // namespace mapc
