#pragma once

#include "world/world.h"

namespace mapc {

/// The lightmaps of one face, whatever its family. Refers to the lighting.
class FaceLightmaps {
 public:
  FaceLightmaps(const World& world, const Lighting& lighting, int face);

  int width = 0;  ///< In luxels. 0 where the game shows the face's texture as it is.
  int height = 0;
  int maps = 0;                          ///< To a style.
  std::span<const uint8_t> styles = {};  ///< None on a lit face that is black.

  [[nodiscard]] bool isLit() const { return width > 0; }
  /// What the game adds up, style by style, and then raises to lightGammaOf(). 1 shows a texture as it is.
  [[nodiscard]] Rgb at(int slot, int map, int luxel) const {
    return first_[(slot * maps + map) * width * height + luxel].decode() * scale_;
  }
  /// Linear, with every style that is not switchable, and at most one that is.
  [[nodiscard]] Rgb lightAt(int luxel, int map = 0, int switchedOn = kNoStyle) const;

 private:
  const Rgbe* first_ = nullptr;
  float scale_;
  float gamma_;
};

/// The older games multiply what is on the screen.
constexpr float lightGammaOf(Family family) { return family == Family::Source ? 1 : 2.2F; }

struct LightStyle {
  /// The game animates the styles before this one, and lets entities switch the others.
  static constexpr int kFirstSwitchable = 32;

  int style = 0;
  std::string name = {};  ///< The targetname of its lights.
  bool startsOn = true;
};

/// Those that some face has, in either range, ascending.
std::vector<LightStyle> lightStylesOf(const World& world);

}  // namespace mapc
