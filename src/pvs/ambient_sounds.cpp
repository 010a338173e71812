#include <algorithm>

#include "pvs/pvs.h"
#include "support/text.h"

namespace mapc {
namespace {

/// A bit for each of Leaf::sounds. Quake plays only the first two, so slime sounds like water.
int soundsOf(const std::string& texture) {
  if (texture.starts_with("*water") || texture.starts_with("*04wat") || texture.starts_with("*slime")) return 1;
  if (texture.starts_with("sky")) return 2;
  return texture.starts_with("*lava") ? 8 : 0;
}

}  // namespace

void markAmbientSounds(World& world) {
  std::vector<int> ofTexture;
  for (const Texture& texture : world.textures) ofTexture.push_back(soundsOf(lowerCase(texture.name)));
  std::vector<int> madeIn(world.visibility.pvs.rows());
  for (const World::Leaf& leaf : world.leaves) {
    if (leaf.cluster < 0 || madeIn.empty()) continue;
    for (const int index : leaf.faces.of(world.leafFaces)) {
      const World::Face& face = world.faces[index];
      const int sounds = ofTexture[world.texinfos[face.texinfo].texture];
      const Entity& owner = face.group == kNoGroup ? world.entities.front() : world.groups[face.group];
      if (sounds != 0 && owner.number("_noambient").value_or(0) == 0) madeIn[leaf.cluster] |= sounds;
    }
  }
  std::vector<int> heardIn(madeIn.size());
  for (int cluster = 0; cluster < countOf(heardIn); ++cluster)
    forEachBit(world.visibility.pvs[cluster], [&](int other) { heardIn[cluster] |= madeIn[other]; });
  for (World::Leaf& leaf : world.leaves) {
    if (leaf.cluster < 0 || heardIn.empty()) continue;
    for (size_t sound = 0; sound < leaf.sounds.size(); ++sound)
      leaf.sounds[sound] = (heardIn[leaf.cluster] >> sound & 1) != 0 ? 255 : 0;
  }
}

}  // namespace mapc
