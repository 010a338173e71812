#include "radiosity/tiles.h"

#include <algorithm>

namespace mapc {

std::vector<Tile> tilesOf(const Receiver& receiver, const LuxelSamples& samples) {
  constexpr int kTileSide = 4;
  std::vector<Tile> tiles;
  tiles.reserve(receiver.luxelCount() / kPacketSize + 1);
  std::array<Vec3f, kMostMaps> normals = receiver.mapNormals(receiver.normal);
  int lane = 0;
  for (int top = 0; top < receiver.height; top += kTileSide) {
    for (int column = 0; column < receiver.width; ++column) {
      // Bands run back and forth, so that a packet that spans two stays together.
      const int s = top / kTileSide % 2 == 0 ? column : receiver.width - 1 - column;
      for (int t = top; t < std::min(top + kTileSide, receiver.height); ++t) {
        const int luxel = t * receiver.width + s;
        if (!samples.isSampled(luxel)) continue;
        if (lane == 0) {
          tiles.emplace_back().block.maps = receiver.maps;
          tiles.back().block.reception = receiver.rules->reception;
        }
        if (receiver.isSmooth()) normals = receiver.mapNormals(receiver.normalAt(luxel));
        tiles.back().block.set(lane, samples.positions[luxel], normals);
        tiles.back().luxels[lane] = luxel;
        lane = (lane + 1) % kPacketSize;
      }
    }
  }
  return tiles;
}

}  // namespace mapc
