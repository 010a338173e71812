#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "frontend/map_file.h"
#include "support/bytewise_map.h"
#include "world/level.h"
#include "world/target.h"

namespace mapc {

/// How a brush entity differs from the usual.
struct ModelPlacement {
  bool followsOriginKey = true;       ///< Else only an origin brush makes its brushes relative.
  std::optional<Bounds> bounds = {};  ///< In the world. Else those of its brushes.
};

/// Assembles a Level from a map's entities and brushes, once a family's rules have said what they are.
class LevelBuilder {
 public:
  LevelBuilder(std::string file, const Target& target, Diagnostics& diagnostics);

  int addMaterial(Material material);
  [[nodiscard]] const Material& material(int index) const { return level_.materials[index]; }
  /// Returns the texinfo's number, which equal ones share.
  int addTexinfo(Texinfo texinfo);
  [[nodiscard]] const Texinfo& texinfo(int index) const { return level_.texinfos[index]; }

  /// A brush with its windings. It has no sides where its planes enclose no solid that the target can hold.
  Brush brushOf(const MapBrush& saved, const std::function<Texinfo(const MapSide&)>& texinfoOf);

  void setWorldspawn(Entity worldspawn);
  void addToWorld(std::vector<Brush> brushes);
  /// Says whether any is left, and warns that the entity is skipped where none is.
  bool checkBrushes(const Entity& entity, const std::vector<Brush>& brushes);
  void addBrushEntity(Entity entity, std::vector<Brush> brushes, const ModelPlacement& placement = {});
  void addPointEntity(Entity entity);
  /// For one that has given its brushes away, and so stands nowhere.
  void addPlacelessEntity(Entity entity);
  void addDirective(Directive directive);
  void addTerrain(TerrainSide side);
  /// Makes the entity's place part of the map's inside, without passing the entity on to the game.
  void addOccupant(const Entity& entity);

  [[nodiscard]] Level finish() &&;

 private:
  struct PendingModel {
    std::vector<Brush> brushes;
    Vec3 origin = Vec3::Zero();
    int entity = 0;
    std::optional<Bounds> bounds = {};
  };

  bool shape(Brush& brush);
  void makeRelative(Brush& brush, const Vec3& origin);
  void checkText(Entity& entity);

  const Target& target_;
  Diagnostics& diagnostics_;
  Level level_;
  std::vector<PendingModel> models_;
  std::vector<Bounds> importantBoxes_;
  BytewiseMap<Texinfo, int> texinfos_;
};

Bounds boundsOf(const std::vector<Brush>& brushes);

/// The middle of the first origin brush, which are all removed.
std::optional<Vec3> takeOriginBrushes(std::vector<Brush>& brushes);

/// 1 where a projection looks straight at the plane, and 0 where it runs along it or has no area.
double projectionCosine(const Projection& projection, const Plane& plane);

/// As a key's value.
std::string textOf(const Vec3& point);

}  // namespace mapc
