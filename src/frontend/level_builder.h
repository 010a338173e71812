#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "support/hash.h"
#include "world/level.h"
#include "world/target.h"

namespace mapc {

/// Assembles a Level from the entities and brushes that a map file's reader finds. Knows no file format.
class LevelBuilder {
 public:
  LevelBuilder(std::string file, const Target& target, Diagnostics& diagnostics);

  int addMaterial(Material material);
  [[nodiscard]] const Material& material(int index) const { return level_.materials[index]; }
  /// Returns the texinfo's number, which equal ones share.
  int addTexinfo(Texinfo texinfo, const Plane& plane);

  /// Brushes come with their sides' planes and texinfos, and the bounds of the points that defined them.
  void addWorld(Entity worldspawn, std::vector<Brush> brushes);
  void addDetail(std::vector<Brush> brushes);
  void addBrushEntity(Entity entity, std::vector<Brush> brushes);
  void addPointEntity(Entity entity);
  /// Makes the entity's place part of the map's inside, without passing the entity on to the game.
  void addOccupant(const Entity& entity);

  [[nodiscard]] bool hasWorld() const { return hasWorld_; }
  [[nodiscard]] Level finish() &&;

 private:
  struct PendingModel {
    std::vector<Brush> brushes;
    Vec3 origin = Vec3::Zero();
    int entity = 0;
  };

  [[nodiscard]] Contents contentsOf(const Brush& brush) const;
  void shape(std::vector<Brush>& brushes);
  void addToWorld(std::vector<Brush> brushes, Contents extra);
  void makeRelative(Brush& brush, const Vec3& origin);

  const Target& target_;
  Diagnostics& diagnostics_;
  Level level_;
  std::vector<PendingModel> models_;
  std::unordered_map<Texinfo, int, BytewiseHash> texinfos_;
  bool hasWorld_ = false;
};

}  // namespace mapc
