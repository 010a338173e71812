#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/indices.h"
#include "world/world.h"

// The files in which a Source map carries the light of each static prop. They name it only by its place in the list.
namespace mapc {

std::string vertexLightName(int prop, DynamicRange range);
/// There is none for HDR.
std::string propLightmapName(int prop);
/// Where the prop's number is in one of those names. Nothing in any other name.
std::optional<Range> propNumberIn(std::string_view name);

/// Of one strip group of a model.
struct GroupLight {
  int lod = 0;
  std::vector<Rgb> light;  ///< Per vertex.
};

/// A .vhv. `checksum` is the model's.
std::string writeVertexLight(uint32_t checksum, std::span<const GroupLight> groups);
/// None where the file is of another model. Throws MapError where it is damaged.
std::vector<GroupLight> readVertexLight(std::string_view bytes, uint32_t checksum);
/// A .ppl, in which each strip group has the same picture.
std::string writePropLightmap(uint32_t checksum, std::span<const GroupLight> groups, std::array<int, 2> size,
                              std::vector<Rgb> texels);

/// The flag by which the game knows to look for the files of vertex light.
bool hasVertexLight(const World& world, DynamicRange range);
void setHasVertexLight(World& world, DynamicRange range, bool has);

}  // namespace mapc
