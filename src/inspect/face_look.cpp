#include "inspect/face_look.h"

#include <algorithm>

#include "support/text.h"

namespace mapc {
namespace {

bool isTool(const World& world, const Texinfo& texinfo, const Entity& entity) {
  constexpr std::array<std::string_view, 6> kUnseen{"func_bomb_target",    "func_buyzone", "func_friction",
                                                    "func_hostage_rescue", "func_ladder",  "func_monsterclip"};
  const std::string_view name = texinfo.texture < 0 ? "" : std::string_view(world.textures[texinfo.texture].name);
  return hasAny(texinfo.flags,
                SurfaceFlags::Trigger | SurfaceFlags::NoDraw | SurfaceFlags::Hint | SurfaceFlags::Skip) ||
         entity.className().starts_with("trigger_") || std::ranges::count(kUnseen, entity.className()) > 0 ||
         (!entity.is("worldspawn") && (equalIgnoringCase(name, "aaatrigger") || equalIgnoringCase(name, "trigger")));
}

}  // namespace

FaceLook lookOf(const World& world, const Texinfo& texinfo, const Entity& entity) {
  using enum FaceLook::Kind;
  if (hasAny(texinfo.flags, SurfaceFlags::Sky | SurfaceFlags::Sky2D)) return {Sky};
  if (isTool(world, texinfo, entity)) return {Tool};
  constexpr int kCutOutMode = 4;
  constexpr int kAdditiveMode = 5;
  const int mode = world.family == Family::Quake ? 0 : parseInteger(entity.value("rendermode")).value_or(0);
  if (mode == 0) return {};
  const double usual = world.family == Family::Source ? 255 : 0;
  const auto amount = static_cast<float>(std::clamp(entity.number("renderamt").value_or(usual) / 255, 0.0, 1.0));
  if (amount == 0) return {Tool};
  if (mode == kAdditiveMode) return {Additive, amount};
  return mode == kCutOutMode || amount == 1 ? FaceLook{} : FaceLook{Translucent, amount};
}

}  // namespace mapc
