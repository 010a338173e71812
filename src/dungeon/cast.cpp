#include "dungeon/cast.h"

// No monster here is more than 64 units wide or 96 high, so each fits the middle of a cell at any angle.
namespace mapc::dungeon {
namespace {

/// All are in the shareware episode.
Cast quake() {
  return {.companion = {"info_player_coop"},
          .duellist = {"info_player_deathmatch"},
          .kit = {{"weapon_supershotgun"}, {"item_armor1"}},
          .monsters = {{"monster_dog"},
                       {"monster_army"},
                       {"monster_knight"},
                       {"monster_ogre"},
                       {"monster_demon1"},
                       {"monster_shambler"}},
          .potion = {"item_health"},
          .ammunition = {"item_shells", {{"spawnflags", "1"}}},
          .prize = {"item_artifact_super_damage"},
          .playerOrigin = 24,
          .monsterOrigin = 24};
}

Cast halfLife() {
  return {.duellist = {"info_player_deathmatch"},
          .kit = {{"item_suit"}, {"weapon_crowbar"}, {"weapon_shotgun"}},
          .monsters = {{"monster_headcrab"},
                       {"monster_houndeye"},
                       {"monster_zombie"},
                       {"monster_alien_slave"},
                       {"monster_bullchicken"},
                       {"monster_alien_grunt"}},
          .potion = {"item_healthkit"},
          .ammunition = {"ammo_buckshot"},
          .prize = {"weapon_gauss"},
          .playerOrigin = 36};
}

/// Its players start together, at what is a deathmatch start elsewhere.
Cast svenCoop() {
  Cast cast = halfLife();
  std::swap(cast.companion, cast.duellist);
  return cast;
}

Cast halfLife2() {
  return {
      .kit = {{"item_suit"}, {"weapon_crowbar"}, {"weapon_shotgun"}},
      .monsters = {{"npc_headcrab"}, {"npc_headcrab_fast"}, {"npc_zombie"}, {"npc_fastzombie"}, {"npc_poisonzombie"}},
      .potion = {"item_healthvial"},
      .ammunition = {"item_box_buckshot"},
      .prize = {"weapon_physcannon"}};
}

Cast garrysMod() {
  Cast cast = halfLife2();
  cast.companion = cast.start;
  return cast;
}

Cast teamFortress2() {
  return {.teams = {{"info_player_teamspawn", {{"TeamNum", "3"}}}, {"info_player_teamspawn", {{"TeamNum", "2"}}}},
          .potion = {"item_healthkit_small"},
          .ammunition = {"item_ammopack_medium"}};
}

Cast counterStrike() {
  return {.teams = {{"info_player_counterterrorist"}, {"info_player_terrorist"}},
          .potion = {"weapon_healthshot"},
          .ammunition = {"weapon_nova"}};
}

/// Its player heals without help.
Cast portal2() {
  return {.kit = {{"weapon_portalgun", {{"CanFirePortal1", "1"}, {"CanFirePortal2", "1"}}}},
          .monsters = {{"npc_portal_turret_floor"}},
          .prize = {"prop_weighted_cube"}};
}

Cast left4Dead2() {
  const auto infected = [](const char* kind) {
    return Part{"info_zombie_spawn", {{"targetname", "infected"}, {"population", kind}}};
  };
  return {.kit = {{"weapon_pumpshotgun_spawn", {{"count", "4"}}}, {"weapon_smg_spawn", {{"count", "4"}}}},
          .monsters = {infected("default"), infected("boomer"), infected("hunter"), infected("witch")},
          .potion = {"weapon_pain_pills_spawn"},
          .ammunition = {"weapon_ammo_spawn"},
          .prize = {"weapon_first_aid_kit_spawn"},
          .logic = {{"info_director"}, {"logic_auto", {}, {{"OnMapSpawn", "infected,SpawnZombie,,1,1"}}}}};
}

Cast alienSwarm() {
  return {.monsters = {{"asw_buzzer"}, {"asw_drone"}, {"asw_drone_jumper"}, {"asw_ranger"}},
          .potion = {"asw_pickup_medkit"},
          .ammunition = {"asw_ammo_drop"}};
}

}  // namespace

Cast castOf(const Target& target) {
  constexpr auto kOwnCasts = std::to_array<std::pair<std::string_view, Cast (*)()>>({{"svencoop", svenCoop},
                                                                                     {"gmod", garrysMod},
                                                                                     {"tf2", teamFortress2},
                                                                                     {"csgo", counterStrike},
                                                                                     {"portal2", portal2},
                                                                                     {"l4d2", left4Dead2},
                                                                                     {"swarm", alienSwarm}});
  for (const auto& [name, cast] : kOwnCasts) {
    if (name == target.name) return cast();
  }
  if (target.family == Family::Source) return halfLife2();
  return target.family == Family::Quake ? quake() : halfLife();
}

}  // namespace mapc::dungeon
