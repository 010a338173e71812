#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "map_text.h"
#include "pipeline/build.h"
#include "world/world.h"

namespace mapc::test {

/// A temporary game folder with a few materials, in which to build maps. The materials are grey (reflectivity 0.5),
/// black (0), bumpy (black, and bumped), glass and water.
class Workshop {
 public:
  Workshop();
  ~Workshop();
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;

  BuildOptions options;

  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return folder_ / name; }
  void write(const std::string& name, const std::string& bytes) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  void addMaterial(const std::string& name, double reflectivity, const std::string& keys = "") const;

  /// Saves the text as level.vmf and builds it.
  [[nodiscard]] BuildReport attempt(const std::string& map) const;
  /// The same, where it must succeed. Returns what is then in level.bsp.
  World build(const std::string& map) const;  // NOLINT(modernize-use-nodiscard): often only the file is wanted
  World build(const MapText& map) const { return build(map.str()); }  // NOLINT(modernize-use-nodiscard)

 private:
  std::filesystem::path folder_;
};

/// Runs a check on each vector instruction set that this processor has.
void onEveryInstructionSet(const std::function<void()>& check);

/// Fails the test for each fault in the physics lump.
void checkPhysics(const World& world);

/// The first diagnostic with this code. Fails the test where there is none.
Diagnostic diagnosticOf(const BuildReport& report, const std::string& code);

/// The line, from 1, on which `part` first stands.
int lineOf(const std::string& text, const std::string& part);
std::string replaced(std::string text, const std::string& old, const std::string& replacement);

/// The world's faces that hold the point and face `normal`.
std::vector<int> facesAt(const World& world, const Vec3& point, const Vec3& normal);
/// What the game finds at a point: its leaf's contents, and those of the leaf's brushes that hold it.
Contents contentsAt(const World& world, const Tree& tree, const Vec3& point);

}  // namespace mapc::test
