#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "assets/search_paths.h"
#include "assets/vtf.h"
#include "lumps/pakfile.h"
#include "world/world.h"

namespace mapc {

/// What a material looks like. Materials that name one texture share its picture. Colours are as displayed, not linear.
struct MaterialPictures {
  enum class Alpha { Opaque, CutOut, Blended, Additive };

  std::shared_ptr<const Picture> base = {};     ///< Never null. Its alpha means nothing where the material is opaque.
  std::shared_ptr<const Picture> second = {};   ///< What terrain blends to.
  std::shared_ptr<const Picture> normals = {};  ///< In tangent space, with green down the picture.
  bool isFound = false;                         ///< Otherwise `base` is one pixel of the mean colour.
  bool isSelfShadowed = false;                  ///< `normals` holds instead the weights of the three bumped lightmaps.
  bool isTwoSided = false;
  Alpha alpha = Alpha::Opaque;
  float cutOff = 0.5F;  ///< A cut-out has a hole where its alpha is less.
  float opacity = 1;    ///< Multiplies the alpha of what is blended.
};

/// Reads pictures from the map itself, and then from the game. Texture coordinates are in texels of the Texture's own
/// width and height, whatever size its picture comes at. Not for use from parallel work.
class PictureShelf {
 public:
  /// No picture is longer than `mostSide`. A world from OpenedMap already holds what its WADs have.
  PictureShelf(const World& world, SearchPaths& content, int mostSide, Diagnostics& diagnostics);

  /// One for each of the world's textures. Those that no face or overlay shows are not looked for.
  std::vector<MaterialPictures> ofWorld();
  /// Of any Source material, such as a model's or a side of the sky.
  MaterialPictures ofMaterial(const std::string& name, const Rgb& reflectivity = Rgb::Constant(kOrdinaryReflectivity));

  /// Any file, as the game would find it while the map is loaded. Throws MapError where it is damaged.
  std::optional<std::string> read(std::string_view name);

 private:
  std::shared_ptr<const Picture> vtfNamed(std::string_view name);
  [[nodiscard]] MaterialPictures ofMiptex(const Texture& texture) const;

  const World& world_;
  SearchPaths& content_;
  int mostSide_;
  Diagnostics& diagnostics_;
  std::map<std::string, PakEntry> packed_;
  std::set<std::string> lacking_;  ///< Materials that are not there, or whose texture is not.
  std::map<std::string, std::shared_ptr<const Picture>> pictures_;
};

/// Half as long each way. Where `weighsAlpha`, holes do not tint what is beside them.
Picture halved(const Picture& picture, bool weighsAlpha = false);

}  // namespace mapc
