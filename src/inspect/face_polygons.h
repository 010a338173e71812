#pragma once

#include <vector>

#include "world/world.h"

namespace mapc {

/// A flat face, or one triangle of a displacement, where it stands when the game starts.
struct FacePolygon {
  int face;
  int model;
  Winding winding;
  int triangle = -1;  ///< Of the displacement.
};

/// Those of every model that an entity uses, model by model.
std::vector<FacePolygon> polygonsOf(const World& world);

/// From a model's space to the world's.
std::vector<Eigen::Isometry3d> placementsOf(const World& world);

/// Where a point of a displacement's triangle is in luxel space, given the weights of the second and third corners.
std::array<double, 2> luxelPlaceOn(const World& world, int face, int triangle, float second, float third);

/// The light at a place in a face's luxel space: linear, with every style on. 1 shows a texture as it is.
Rgb lightOn(const World& world, int face, const std::array<double, 2>& place, DynamicRange range);

/// Maps the unit square evenly onto a polygon.
Vec3 pointWithin(const Winding& polygon, double u, double v);

}  // namespace mapc
