#include "lumps/qbsp/build_notes.h"

#include "lumps/entity_text.h"
#include "support/bytes.h"

namespace mapc::qbsp {
namespace {

constexpr int32_t kVersion = 1;

// A byte per leaf. Clusters count up in the order of the leaves.
constexpr uint8_t kInCluster = 1;
constexpr uint8_t kStartsCluster = 2;
constexpr uint8_t kBlocksVis = 4;

using Header = std::array<int32_t, 4>;

Header headerOf(const World& world, int worldLeaves) {
  return {kVersion, worldLeaves, countOf(world.faces), countOf(world.models)};
}

}  // namespace

std::string writeBuildNotes(const World& world, int worldLeaves) {
  std::string bytes;
  append<Header>(bytes, headerOf(world, worldLeaves));
  int cluster = kNoCluster;
  for (const World::Leaf& leaf : Range{1, worldLeaves}.of(world.leaves)) {
    append<uint8_t>(bytes, (leaf.cluster >= 0 ? kInCluster : 0) | (leaf.cluster > cluster ? kStartsCluster : 0) |
                               (hasAny(leaf.contents, Contents::VisBlocker) ? kBlocksVis : 0));
    cluster = std::max(cluster, leaf.cluster);
  }
  for (const World::Face& face : world.faces) append<int16_t>(bytes, static_cast<int16_t>(face.group));
  for (const std::vector<World::BrushPrint>& prints : world.brushPrints) {
    append<int32_t>(bytes, countOf(prints));
    for (const World::BrushPrint& print : prints) append<World::BrushPrint>(bytes, print);
  }
  return bytes + writeEntities(world.groups);
}

bool readBuildNotes(std::string_view bytes, World& world, int worldLeaves) {
  ByteReader in(bytes);
  if (in.read<Header>() != headerOf(world, worldLeaves)) return false;
  int cluster = kNoCluster;
  for (World::Leaf& leaf : std::span(world.leaves).subspan(1, worldLeaves)) {
    const auto note = in.read<uint8_t>();
    cluster += (note & kStartsCluster) != 0 ? 1 : 0;
    leaf.cluster = (note & kInCluster) != 0 ? cluster : kNoCluster;
    if ((note & kBlocksVis) != 0) leaf.contents |= Contents::VisBlocker;
  }
  for (World::Face& face : world.faces) face.group = in.read<int16_t>();
  world.brushPrints.resize(world.models.size());
  for (std::vector<World::BrushPrint>& prints : world.brushPrints) {
    for (auto count = in.read<int32_t>(); count > 0; --count) prints.push_back(in.read<World::BrushPrint>());
  }
  world.groups = readEntities(in.rest());
  return true;
}

}  // namespace mapc::qbsp
