#include "frontend/key_roles.h"

#include <algorithm>
#include <array>
#include <span>

#include "support/text.h"
#include "support/word_list.h"

namespace mapc {
namespace {

struct Rule {
  KeyRole role;
  std::string_view words;
};

constexpr std::array kTypes{Rule{KeyRole::Name, "target_source target_destination"},
                            Rule{KeyRole::PerhapsName, "filterclass target_name_or_class npcclass"},
                            Rule{KeyRole::Point, "origin vecline"},
                            Rule{KeyRole::TwoPoints, "axis"},
                            Rule{KeyRole::Angles, "angle"},
                            Rule{KeyRole::UpwardPitch, "angle_negative_pitch"},
                            Rule{KeyRole::Sides, "side sidelist"},
                            Rule{KeyRole::Node, "node_id node_dest"}};

/// FGDs call these plain vectors and integers, or leave them out.
constexpr std::array kFixedKeys{
    Rule{KeyRole::Point, "origin basisorigin point0 point1 lowerleft lowerright upperleft upperright"},
    Rule{KeyRole::Direction, "basisu basisv basisnormal"}, Rule{KeyRole::Sides, "sides sides2"},
    Rule{KeyRole::Node, "nodeid"}};

/// Without the digits that end them, as in Template01.
constexpr std::array kUsualKeys{
    Rule{KeyRole::Name,
         "targetname parentname target altpath attach backgroundbmodel branch constraintsystem cpoint damagefilter "
         "entitytemplate killtarget landmark lasertarget launchtarget lightingorigin lightningend lightningstart "
         "mainsoundscapename master measurereference measuretarget nextkey slavename sourceentityname "
         "targetreference template"},
    Rule{KeyRole::PerhapsName,
         "actor area_cap_point associatedmodel bottomtrack cameraname controlpoint enemyfilter entity filter "
         "filtername glow goalent ignoredentity ignoredname lookatname m_iszentity m_isznewtarget m_isznextscript "
         "moveto newtarget npctargetname partnername pointcamera position propname respawnroomname source spawnpoint "
         "speakername subject targetentity targetentityname templatename toptrack train"},
    Rule{KeyRole::Point, "attachpoint axis hingeaxis position slideaxis springaxis"},
    Rule{KeyRole::Angles, "gibdir impulse_dir launchdirection movedir postspawndirection pushdir spraydir"},
    Rule{KeyRole::Node, "startnode endnode targetnode"}};

/// Older FGDs call their parameters plain strings.
constexpr std::array kUsualInputs{
    Rule{KeyRole::Name,
         "setparent settarget setdamagefilter setlightingorigin setcamera setmeasuretarget setmeasurereference "
         "settargetreference settargetentity forcespawnatentityorigin setpartner teleporttopathnode movetopathnode"}};

constexpr std::array<std::string_view, 5> kAimedClasses{"light_spot", "light_environment", "light_directional",
                                                        "light_dynamic", "env_sun"};

KeyRole roleIn(std::span<const Rule> rules, std::string_view word) {
  const auto found = std::ranges::find_if(rules, [&](const Rule& rule) { return listsWord(rule.words, word); });
  return found == rules.end() ? KeyRole::Plain : found->role;
}

}  // namespace

bool takesName(std::string_view input, const Fgd& fgd) {
  return fgd.takesName(input) || roleIn(kUsualInputs, lowerCase(input)) == KeyRole::Name;
}

KeyRoles::KeyRoles(std::string_view className, const Fgd& fgd)
    : declared_(fgd.keysOf(className)), isAimedLikeLight_(std::ranges::count(kAimedClasses, lowerCase(className)) > 0) {
  if (!declared_) return;
  for (const auto& [key, type] : *declared_) {
    const KeyRole role = roleIn(kTypes, type);
    isAimedLikeLight_ |= role == KeyRole::UpwardPitch;
    if (role == KeyRole::Angles && key != "angles") impliedAngles_.push_back(key);
  }
}

KeyRole KeyRoles::of(std::string_view key) const {
  const std::string lower = lowerCase(key);
  if (const KeyRole role = roleIn(kFixedKeys, lower); role != KeyRole::Plain) return role;
  if (declared_) {
    const auto found = declared_->find(lower);
    return found == declared_->end() ? KeyRole::Plain : roleIn(kTypes, found->second);
  }
  return roleIn(kUsualKeys, std::string_view(lower).substr(0, lower.find_last_not_of("0123456789") + 1));
}

}  // namespace mapc
