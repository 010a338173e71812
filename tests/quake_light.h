#pragma once

// Short names for the tables of Quake's light.

#include "light_rig.h"

namespace mapc::test::quake_light {

inline void check(const std::vector<LightCase>& cases, const std::string& walls = "black") {
  checkLightCases("quake", cases, walls);
}

inline Thing lamp(const Keys& keys = {}) { return {"light", keys, kOverhead}; }
inline Thing world(const Keys& keys) { return {"worldspawn", keys}; }
inline Thing marker(const Vec3& origin) { return {"info_null", {{"targetname", "mark"}}, origin}; }

/// The floor of a plain lamp, under it and aside.
inline constexpr double kFull = (300 - 128) / 2.0;
inline constexpr double kFullAside = (300 - 160) * 0.9 / 2;

}  // namespace mapc::test::quake_light
