#pragma once

#include "command.h"
#include "crate.h"

namespace mapc::test {

/// A level that gives every shared batch some work.
struct BusyShop : Workshop {
  /// The options of `mapc build` that go with it.
  std::string flags;

  explicit BusyShop(const std::string& target) : Workshop(target) {
    const bool isSource = target == "hl2";
    MapText map = plainRoom();
    for (int i = 0; i < 4; ++i)
      map.add(Solid::box(Vec3(-200 + 110 * i, -180 + 70 * i, 0), Vec3(-184 + 110 * i, -40 + 70 * i, 256)));
    map.addEntity("light", {-50, -200, 128},
                  {{"_light", "255 128 64 300"}, {"_lightHDR", "64 128 255 200"}, {"light", "300"}});
    map.addEntity("light", {60, 200, 60}, {{"_light", "40 255 64 300"}, {"light", "200"}, {"style", "2"}});
    map.addEntity("light", {200, -200, 60}, {{"_light", "40 40 255 30"}, {"light", "30"}, {"delay", "4"}});
    if (isSource) {
      options.source = path("level.vmf");
      for (const auto& [name, bytes] : writeStaticModel(boxModel("crate"))) write(name, bytes);
      for (int i = 0; i < 5; ++i) {
        addProp(map, "crate", Vec3(-180 + 90 * i, -220, 20));
        map.addEntity("prop_detail", Vec3(-180 + 90 * i, 220, 1), {{"model", "models/crate.mdl"}});
      }
      options.ranges = {DynamicRange::Low, DynamicRange::High};
      options.light.propVertices = true;
      flags = "--game . --both --static-prop-lighting ";
    }
    options.bounces = 2;
    options.remembers = options.reuses = true;
    flags += fmt::format("{} --target {} --bounces 2", options.source.filename().string(), target);
    write(options.source.filename().string(), isSource ? map.str() : map.mapStr());
  }

  /// The bytes of what a build has written, which it then removes with all that it remembers.
  [[nodiscard]] std::string takeResult() const {
    const std::string result =
        read("level.bsp") + (std::filesystem::exists(path("level.lit")) ? read("level.lit") : "");
    for (const char* name : {"level.bsp", "level.lit", "level.mapc"}) std::filesystem::remove(path(name));
    return result;
  }
};

}  // namespace mapc::test
