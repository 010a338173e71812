#include "assets/tool_textures.h"

#include <algorithm>
#include <array>
#include <span>

namespace mapc {
namespace {

using C = Contents;
using S = SurfaceFlags;
using Purpose = TextureRole::Purpose;

/// The first that matches counts. A name that ends in '.' must match whole, and any other is a prefix.
struct NamedRole {
  std::string_view name;
  TextureRole role;
};

constexpr C kClip = C::PlayerClip | C::MonsterClip | C::Detail;
constexpr C kSky = C::Solid | C::Sky;
constexpr S kSkyFace = S::Sky | S::NoLight;
constexpr S kBevel = S::Hidden | S::Bevel;

constexpr std::array kQuakeRoles{
    NamedRole{"*waterskip.", {C::Water, S::Hidden}},
    NamedRole{"*slimeskip.", {C::Slime, S::Hidden}},
    NamedRole{"*lavaskip.", {C::Lava, S::Hidden}},
    NamedRole{"*lava", {C::Lava, S::Warp}},
    NamedRole{"*slime", {C::Slime, S::Warp}},
    NamedRole{"*", {C::Water, S::Warp}},
    NamedRole{"sky", {kSky, kSkyFace}},
    NamedRole{"clip.", {kClip, S::Hidden, Purpose::Clip}},
    NamedRole{"skip.", {C::Solid, S::Hidden, Purpose::Plain, -1}},
    NamedRole{"null.", {C::Solid, S::Hidden, Purpose::Plain, -1}},
    NamedRole{"bevel.", {C::Solid, kBevel, Purpose::Plain, -1}},
    NamedRole{"hint.", {C::Empty, S::Hidden | S::Hint, Purpose::Hint, 1}},
    NamedRole{"hintskip.", {C::Empty, S::Hidden | S::Skip, Purpose::Hint, -1}},
    NamedRole{"origin.", {C::Origin, S::Hidden}},
    NamedRole{"trigger.", {C::Solid, S::Trigger | S::NoLight}},
    NamedRole{"region.", {C::Solid, S::Hidden, Purpose::Region}},
    NamedRole{"antiregion.", {C::Solid, S::Hidden, Purpose::Antiregion}},
};

// Here the strongest contents win, unless a side assigns them.
constexpr int kAssigns = 1;
constexpr int kLiquidRank = -1;
constexpr int kSkyRank = -2;
constexpr int kMarkerRank = -3;
constexpr int kNullRank = -4;
constexpr int kHintRank = -5;

constexpr TextureRole liquid(C contents) { return {contents, S::Warp, Purpose::Plain, kLiquidRank}; }
constexpr TextureRole null(S flags) { return {C::Solid, flags, Purpose::Plain, kNullRank}; }
constexpr TextureRole clip(S flags, int hull = 0, bool bevelsBrush = false) {
  return {kClip, flags, Purpose::Clip, kAssigns, hull, bevelsBrush};
}

constexpr std::array kGoldSrcRoles{
    NamedRole{"contentsolid", {C::Solid, S::Hidden, Purpose::Plain, kAssigns}},
    NamedRole{"contentwater", {C::Water, S::Hidden, Purpose::Plain, kAssigns}},
    NamedRole{"contentempty", {C::Illusion, S::Hidden, Purpose::Plain, kAssigns}},
    NamedRole{"contentsky", {kSky, S::Hidden, Purpose::Plain, kAssigns}},
    NamedRole{"skip", {C::Illusion, S::Hidden | S::Skip, Purpose::Plain, kAssigns}},
    NamedRole{"hint", {C::Illusion, S::Hidden | S::Hint, Purpose::Plain, kHintRank}},
    NamedRole{"splitface", {C::Empty, S::Hidden, Purpose::SplitFaces, kMarkerRank}},
    NamedRole{"sky", {kSky, kSkyFace, Purpose::Plain, kSkyRank}},
    NamedRole{"env_sky", {kSky, kSkyFace, Purpose::Plain, kSkyRank}},
    NamedRole{"!lava", liquid(C::Lava)},
    NamedRole{"!slime", liquid(C::Slime)},
    NamedRole{"!cur_0", liquid(C::Water | C::CurrentEast)},
    NamedRole{"!cur_90", liquid(C::Water | C::CurrentNorth)},
    NamedRole{"!cur_180", liquid(C::Water | C::CurrentWest)},
    NamedRole{"!cur_270", liquid(C::Water | C::CurrentSouth)},
    NamedRole{"!cur_up", liquid(C::Water | C::CurrentUp)},
    NamedRole{"!cur_dwn", liquid(C::Water | C::CurrentDown)},
    NamedRole{"!", liquid(C::Water)},
    NamedRole{"*", {C::Solid, S::NoLight}},
    NamedRole{"origin", {C::Origin, S::Hidden, Purpose::Plain, kMarkerRank}},
    NamedRole{"boundingbox", {C::Empty, S::Hidden, Purpose::BoundingBox, kMarkerRank}},
    NamedRole{"translucent", {C::VisBlocker | C::Translucent, S::None, Purpose::Plain, kMarkerRank}},
    NamedRole{"@", {C::VisBlocker | C::Translucent, S::None, Purpose::Plain, kMarkerRank}},
    NamedRole{"solidhint", null(S::Hidden | S::SolidHint)},
    NamedRole{"bevelhint", null(kBevel | S::SolidHint)},
    NamedRole{"bevelbrush", {C::Solid, kBevel, Purpose::Plain, kNullRank, 0, true}},
    NamedRole{"bevel", null(kBevel)},
    NamedRole{"noclip", {C::Solid, S::Hidden, Purpose::Plain, kNullRank, 0, false, true}},
    NamedRole{"nullnoclip", {C::Solid, S::Hidden, Purpose::Plain, kNullRank, 0, false, true}},
    NamedRole{"null", null(S::Hidden)},
    NamedRole{"aaatrigger", {C::Solid, S::Hidden}},
    NamedRole{"cliphull1", clip(S::Hidden, 1)},
    NamedRole{"cliphull2", clip(S::Hidden, 2)},
    NamedRole{"cliphull3", clip(S::Hidden, 3)},
    NamedRole{"clipbevelbrush", clip(kBevel, 0, true)},
    NamedRole{"clipbevel", clip(kBevel)},
    NamedRole{"clip", clip(S::Hidden)},
};

struct Counterparts {
  std::string_view source;
  std::string_view quake;
  std::string_view goldSrc;
};

constexpr std::array kCounterparts{
    Counterparts{"tools/toolsnodraw", "skip", "null"},           Counterparts{"tools/toolsskybox", "sky", "sky"},
    Counterparts{"tools/toolsskybox2d", "sky", "sky"},           Counterparts{"tools/toolsclip", "clip", "clip"},
    Counterparts{"tools/toolsplayerclip", "clip", "clip"},       Counterparts{"tools/toolshint", "hint", "hint"},
    Counterparts{"tools/toolsskip", "hintskip", "skip"},         Counterparts{"tools/toolsorigin", "origin", "origin"},
    Counterparts{"tools/toolstrigger", "trigger", "aaatrigger"}, Counterparts{"tools/toolsinvisible", "clip", "clip"},
};

}  // namespace

TextureRole roleOfTexture(std::string_view name, Family family) {
  const auto roles = family == Family::Quake ? std::span<const NamedRole>(kQuakeRoles) : kGoldSrcRoles;
  const auto found = std::ranges::find_if(roles, [&](const NamedRole& each) {
    return each.name.ends_with('.') ? name == each.name.substr(0, each.name.size() - 1) : name.starts_with(each.name);
  });
  TextureRole role = found == roles.end() ? TextureRole() : found->role;
  if (family == Family::GoldSrc && name.ends_with("_hidden")) role.flags |= S::Unlisted;
  return role;
}

std::string materialOfTexture(std::string_view name) {
  if (name.starts_with("sky") && name.find('/') == std::string_view::npos) name = "sky";
  const auto* found = std::ranges::find_if(
      kCounterparts, [&](const Counterparts& each) { return each.quake == name || each.goldSrc == name; });
  return std::string(found == kCounterparts.end() ? name : found->source);
}

std::string textureOfMaterial(std::string_view name, Family family) {
  const auto* found = std::ranges::find(kCounterparts, name, &Counterparts::source);
  if (found != kCounterparts.end()) return std::string(family == Family::Quake ? found->quake : found->goldSrc);
  return std::string(name.substr(name.find_last_of('/') + 1));
}

}  // namespace mapc
