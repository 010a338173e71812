#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "inspect/material_pictures.h"
#include "inspect/overview.h"
#include "support/runner.h"
#include "world/world.h"

namespace mapc {

struct Camera {
  Vec3 position = Vec3::Zero();
  Vec3 angles = Vec3::Zero();  ///< Pitch (down is positive), yaw and roll, in degrees.
};

/// At the eyes of a player on the map's first spawn point.
std::optional<Camera> spawnCamera(const World& world);

struct View {
  Camera camera;
  int width = 1280;
  int height = 720;
  double fieldOfView = 90;  ///< Across, in degrees.
  float exposure = 1;
  bool lightOnly = false;  ///< Every surface is white.
  DynamicRange range = DynamicRange::Low;
  std::optional<Overview> overview = {};  ///< In place of the camera.
  bool isLit = true;                      ///< Otherwise it is drawn as a map that has no light.
};

struct Image {
  int width;
  int height;
  std::vector<uint8_t> rgb;
};

/// Draws each opaque face under its lightmaps, with every style on. `pictures` is by texture; without any, a face has
/// its material's mean colour.
Image render(const World& world, const View& view, Runner& runner, std::span<const MaterialPictures> pictures = {});

std::string encodePng(const Image& image);

}  // namespace mapc
