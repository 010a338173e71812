#pragma once

#include <map>

#include "frontend/brush_rules.h"
#include "frontend/level_builder.h"
#include "frontend/texture_shelf.h"

namespace mapc {

/// An entity's brushes, by what they are for.
struct EntityBrushes {
  std::vector<Brush> solids;  ///< With its hints, clips and origin brushes.
  std::vector<Brush> regions;
  std::vector<Brush> antiregions;
  std::optional<Bounds> boundingBox;
};

/// Makes the brushes of a Quake or GoldSrc map, with their textures and the shapes that they stop.
class BrushReader {
 public:
  BrushReader(const MapFile& map, LevelBuilder& builder, TextureShelf& shelf, const Target& target,
              Diagnostics& diagnostics);

  /// These two change how brushes collide, so they come before any is read.
  void addHullShape(const MapEntity& read);
  void takeParameters(const Entity& parameters);

  [[nodiscard]] BrushRules rulesOf(const Entity& entity) const {
    return {entity, worldspawn_, target_.family, map_.format, diagnostics_};
  }
  EntityBrushes brushesOf(const MapEntity& read);
  /// Six unseen walls.
  std::vector<Brush> wallsAround(const Bounds& box);

  [[nodiscard]] const std::vector<Polytope>& hullShapes() const { return hullShapes_; }
  /// Of the textures that have been fetched.
  [[nodiscard]] std::vector<std::string> pictureNames() const;

 private:
  struct KnownTexture {
    std::string name;
    TextureRole role;
    int material = -1;
  };
  /// kNotInHull for a shape that nothing stops. Nothing for the target's own box.
  using ShapeChoice = std::optional<int>;

  Texinfo texinfoOf(const MapSide& side, SurfaceFlags flags, const Vec3& near);
  void checkMixture(const MapBrush& saved, const Brush& brush) const;
  void checkProjections(const MapBrush& saved, Brush& brush) const;
  [[nodiscard]] std::array<int, kMostClipHulls> shapesOf(const Entity& entity) const;

  const MapFile& map_;
  const Entity& worldspawn_;
  LevelBuilder& builder_;
  TextureShelf& shelf_;
  const Target& target_;
  Diagnostics& diagnostics_;
  std::vector<KnownTexture> textures_;
  std::vector<Polytope> hullShapes_;
  std::map<std::string, ShapeChoice, std::less<>> namedShapes_;
  std::array<ShapeChoice, kMostClipHulls> usualShapes_;
  bool skyClips_ = true;
  int brushCount_ = 0;
};

}  // namespace mapc
