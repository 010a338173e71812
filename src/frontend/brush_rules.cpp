#include "frontend/brush_rules.h"

#include <algorithm>

#include "frontend/entity_keys.h"
#include "frontend/light_keys.h"
#include "support/text.h"
#include "support/word_list.h"

namespace mapc {
namespace {

using Purpose = TextureRole::Purpose;

constexpr std::string_view kOthersKeys =
    "_wad _generator _comment _credits _fog _sky _skybox _skyfog _skyroom _wateralpha _slimealpha _lavaalpha "
    "_telealpha";
constexpr std::string_view kQuakeKeys =
    "_mirrorinside _noclipfaces _chop_order _chop _hulls _omitbrushes _nofill _litwater _splitturb _noambient"
    " _external_map _external_map_classname _external_map_angles _external_map_angle _external_map_scale";
constexpr std::string_view kGoldSrcKeys =
    "zhlt_detaillevel zhlt_chopdown zhlt_chopup zhlt_coplanarpriority zhlt_clipnodedetaillevel zhlt_noclip"
    " zhlt_invisible zhlt_usemodel zhlt_minsmaxs zhlt_transform zhlt_hull1 zhlt_hull2 zhlt_hull3 _nofill";

int wholeNumber(const EntityKeys& keys, std::string_view key, int least, int fallback = 0) {
  constexpr double kGreatest = 1 << 20;
  return static_cast<int>(std::clamp<double>(keys.number(key, fallback), least, kGreatest));
}

constexpr int kAnyPriority = -(1 << 20);

}  // namespace

bool isKnownKey(Family family, const std::string& key) {
  return listsWord(kOthersKeys, key) || listsWord(family == Family::Quake ? kQuakeKeys : kGoldSrcKeys, key) ||
         isLightKey(family, key);
}

BrushRules::BrushRules(const Entity& entity, const Entity& worldspawn, Family family, MapFile::Format format,
                       Diagnostics& diagnostics)
    : family_(family) {
  const std::string className = lowerCase(entity.className());
  if (className == "func_detail_illusionary") kind_ = Contents::Illusion;
  if (className == "func_detail_fence") kind_ = Contents::Grate;
  if (className == "func_illusionary_visblocker") kind_ = Contents::VisBlocker;
  detailLevel_ = className == "func_detail" ? 1 : className == "func_detail_wall" ? 2 : 0;
  // What is seen through comes last, so that it cuts no other face.
  if (hasAny(kind_, Contents::Illusion | Contents::Grate)) detailLevel_ = 3;
  joinsWorld_ = className == "worldspawn" || className == "func_group" || detailLevel_ > 0 || isSeeThrough();
  // GoldSrc's tools go by the key alone, so there are maps that a func_detail without it seals.
  if (family == Family::GoldSrc && format == MapFile::Format::Map && className == "func_detail") detailLevel_ = 0;
  family == Family::Quake ? readQuakeKeys(entity, worldspawn, diagnostics) : readGoldSrcKeys(entity, diagnostics);
  if (kind_ == Contents::Illusion) hulls_ &= 1;
}

void BrushRules::readQuakeKeys(const Entity& entity, const Entity& worldspawn, Diagnostics& diagnostics) {
  const EntityKeys keys(entity, diagnostics);
  priority_ = wholeNumber(keys, "_chop_order", kAnyPriority, keys.number("_chop", 1) == 0 ? 1 : 0);
  if (const int asked = wholeNumber(keys, "_hulls", 0); asked != 0) hulls_ = asked;
  if (!entity.value("_mirrorinside").empty()) isMirrored_ = keys.number("_mirrorinside") != 0;
  keepsTouching_ = keys.number("_noclipfaces") != 0;
  for (const Entity* each : {&worldspawn, &entity}) {
    for (const char* key : {"_splitturb", "_litwater"})
      hasLitWater_ = EntityKeys(*each, diagnostics).number(key, hasLitWater_ ? 1 : 0) > 0;
  }
}

void BrushRules::readGoldSrcKeys(const Entity& entity, Diagnostics& diagnostics) {
  const EntityKeys keys(entity, diagnostics);
  detailLevel_ = wholeNumber(keys, "zhlt_detaillevel", 0, detailLevel_);
  chopDown_ = wholeNumber(keys, "zhlt_chopdown", 0);
  chopUp_ = wholeNumber(keys, "zhlt_chopup", 0);
  priority_ = wholeNumber(keys, "zhlt_coplanarpriority", kAnyPriority);
  if (keys.number("zhlt_noclip") != 0) hulls_ = 1;
  isInvisible_ = keys.number("zhlt_invisible") != 0;
}

SurfaceFlags BrushRules::flagsOf(const TextureRole& role) const {
  SurfaceFlags flags = role.flags;
  if (isInvisible_ && !hasAny(flags, SurfaceFlags::Sky)) flags |= SurfaceFlags::Hidden;
  if (!hasLitWater_ && hasAny(flags, SurfaceFlags::Warp)) flags |= SurfaceFlags::NoLight;
  // GoldSrc draws the water of an entity from both sides by itself.
  if (family_ == Family::GoldSrc && !joinsWorld_ && hasAny(flags, SurfaceFlags::Warp)) flags |= SurfaceFlags::OneSided;
  return flags;
}

Contents BrushRules::contentsOf(const TextureRole& role, bool isDrawn) const {
  Contents contents = role.contents;
  if (!hasAny(contents, Contents::Visible) && role.purpose != Purpose::Clip) return contents;
  // In GoldSrc a clip brush shows those of its sides that have an ordinary texture.
  if (role.purpose == Purpose::Clip) contents = isDrawn && family_ == Family::GoldSrc ? Contents::Illusion : contents;
  if (contents == Contents::Illusion) return isDrawn ? Contents::Illusion | Contents::Detail : Contents::Empty;
  if (hasAny(contents, Contents::Clip)) return contents;
  if ((hulls_ & 1) == 0) return Contents::PlayerClip | Contents::Detail;
  // Quake's entities are solid whatever they look like. Only what is not Solid here has faces inside it.
  if (!joinsWorld_ && family_ == Family::Quake)
    return isMirrored_.value_or(false) || keepsTouching_ ? Contents::Grate : Contents::Solid;
  if (kind_ == Contents::VisBlocker) return kind_;
  return contents == Contents::Solid ? kind_ | (detailLevel_ > 0 ? Contents::Detail : Contents::Empty) : contents;
}

Purpose BrushRules::apply(std::span<const TextureRole* const> roles, Brush& brush) const {
  const TextureRole& role = **std::ranges::max_element(roles, {}, &TextureRole::rank);
  const auto anySide = [&](const auto& holds) { return std::ranges::any_of(roles, holds); };
  brush.contents =
      contentsOf(role, anySide([&](const TextureRole* side) { return !hasAny(flagsOf(*side), SurfaceFlags::NoDraw); }));
  brush.detailLevel = std::max(detailLevel_, 1);
  brush.chopDown = chopDown_;
  brush.chopUp = chopUp_;
  brush.precedence.first = priority_;
  brush.keepsTouching = keepsTouching_ || (family_ == Family::GoldSrc && hasAny(brush.contents, Contents::Illusion));
  brush.splitsFaces = role.purpose == Purpose::SplitFaces;
  brush.isMirrored = isMirrored_.value_or(hasAny(brush.contents, Contents::Liquid | Contents::VisBlocker));

  int hulls = hasAny(brush.contents, Contents::Solid | Contents::Grate | Contents::Clip) ? hulls_ : 0;
  if (anySide(&TextureRole::isPassable)) hulls = 0;
  if (role.purpose == Purpose::Clip && family_ == Family::GoldSrc) {
    hulls = 0;
    for (const TextureRole* side : roles) hulls |= side->hull > 0 ? 1 << side->hull : 0;
    if (hulls == 0) hulls = kAllHulls;
  }
  for (int hull = 0; hull < kMostClipHulls; ++hull)
    brush.hullShapes[hull] = (hulls >> (hull + 1) & 1) != 0 ? hull : kNotInHull;
  return role.purpose;
}

}  // namespace mapc
