#pragma once

#include <optional>
#include <span>
#include <vector>

#include "radiosity/radiosity.h"

// Why a luxel has its colour. Light is in the units that the map stores: bytes, or for Source 255 times linear light.
namespace mapc {

enum class LightCause {
  Lamp,
  Sun,
  Dome,  ///< The many suns that stand for a wide one, or for an uneven sky.
  Glow,  ///< The faces of one texture.
  Sky,
  Bounce,
  Raise,
  Dirt,
  Buried,  ///< The face of a model starts inside a wall, and takes the light at the model's middle.
  Seam,
  OwnGlow,
  Ambient,
  Minimum,
  Darkness,
  Back,
  Ceiling,
  Rounding,
  Dropped,
  Copy,
};

struct LightShare {
  LightCause cause;
  int subject = -1;  ///< The entity of a lamp, where it is known, or the texture of a glow.
  Rgb light = Rgb::Zero();
  /// Of the lamp or piece that gives most. For a sun, the way to it.
  Vec3f place = Vec3f::Zero();
};

/// A source that gives the luxel nothing.
struct MissedLight {
  enum class Reason { Face, HiddenSide, Prop, Screen, NoSky, Pvs, Channel, Behind, Cone, Faint };

  LightShare source;  ///< Its light is what it would add if nothing were in the way.
  Reason reason;
  int blocker = -1;              ///< The face, or the static prop.
  std::optional<Vec3f> at = {};  ///< Where the line to it is stopped.
};

struct StyleAccount {
  int style;
  std::vector<LightShare> shares = {};  ///< Each is worked out by itself; none is made to fit `stored`.
  Rgb stored = Rgb::Zero();

  [[nodiscard]] Rgb sum() const;
  /// By how much the sum misses, as a share of the brighter of the two, in the worst channel.
  [[nodiscard]] float error() const;
};

struct LuxelAccount {
  int face = -1;  ///< -1 where the map has no lit face.
  std::array<int, 2> luxel{};
  Vec3f place = Vec3f::Zero();       ///< Where its light is taken.
  bool isBorrowed = false;           ///< It has no sample, and so the mean of its neighbours.
  std::vector<StyleAccount> styles;  ///< Steady light first, then those that have shares or stored light.
  std::vector<MissedLight> missed;   ///< The brightest first, and then the nearest.
};

struct AccountRequest {
  std::span<const Vec3> points;
  int range;               ///< Of the plan.
  const Lighting& stored;  ///< What the map has in that range.
  bool listsMissed = true;
};

/// Bakes the world's lightmaps again, and follows through every step the luxel that is nearest to each point.
std::vector<LuxelAccount> accountForLight(const World& world, const LightPlan& plan, Quality quality,
                                          const Target& target, const AccountRequest& request, Runner& runner);

}  // namespace mapc
