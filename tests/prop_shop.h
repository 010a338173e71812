#pragma once

#include "assets/model_writer.h"
#include "crate.h"
#include "lumps/bsp.h"
#include "workshop.h"

namespace mapc::test {

using Files = std::map<std::string, std::string>;

/// A workshop that stops before light, and has models/crate.mdl.
struct PropShop : Workshop {
  PropShop() {
    options.stopAfter = Stage::Portals;
    install(boxModel("crate"));
  }

  void install(const StaticModel& model) {
    for (const auto& [name, bytes] : writeStaticModel(model)) write(name, files[name] = bytes);
  }
  [[nodiscard]] World world() const { return readBsp(read("level.bsp"), {}); }

  Files files;
};

/// A room whose floor grows what the body of a detail type says.
inline MapText meadow(const PropShop& shop, const std::string& type) {
  shop.addMaterial("lawn", 0.5, "%detailtype Lawn");
  shop.write("scripts/grass.vbsp",
             "\xEF\xBB\xBF"
             "detail\r\n{\r\nbroken { density x }\r\nlawn {\r\n" +
                 type + "} }");
  MapText map;
  std::vector<Solid> room = roomAround({-256, -256, 0}, {256, 256, 256});
  room[4].material = "lawn";
  map.add(room);
  map.addEntity("info_player_start", {0, 0, 64});
  map.setWorldKeys({{"detailvbsp", "Scripts\\Grass.vbsp"}});
  return map;
}

inline constexpr const char* kTuft =
    R"(tuft { sprite "0 0 128 64 512" spritesize "0.5 0 20 30" spriterandomscale 0.2 detailOrientation 2 )";

}  // namespace mapc::test
