#pragma once

#include "workshop.h"

// The map that the tests of the viewer and of export look at.
namespace mapc::test {

/// The name of the showroom's switchable lamp.
inline const std::string kMarkup = "</script><img src=x onerror=alert(1)><b>lamp";

/// A hall from -256 -256 0 to 1280 256 256, whose far end three walls hide. Its floor is red where x is from 0 to 32,
/// and every 64 units on, and blue between. The lamp at -128 0 200 casts the shadow of a slab on 128 0 0, and one that
/// is switchable and starts off is at 1024 0 128. For Source the floor is bumped, a mound is at 1100 150, and a crate
/// at -100 150.
class Showroom : public Workshop {
 public:
  /// `target` is hl2, goldsrc or quake. With `leaks`, a hole of 64 by 64 is in the west wall, about -256 0 128.
  explicit Showroom(const std::string& target, bool leaks = false);

  /// For mapc build.
  std::string arguments;
  std::string mapFile;
  int floorSide = 0;  ///< Editor ids, in a .vmf.
  int floorBrush = 0;

  /// Builds it with the command, and reads the BSP.
  World compile(const std::string& more = "") const;  // NOLINT(modernize-use-nodiscard): often only the file is wanted
};

/// Runs a script of tests/browser in the workshop, and fails the test where that does.
void runScript(const Workshop& shop, const std::string& script, const std::string& arguments = "");

/// Linear, at a point of a face that looks up, with one switchable style on or with none.
Rgb lightOnFloor(const World& world, const Vec3& point, int switchedOn = kNoStyle);

}  // namespace mapc::test
