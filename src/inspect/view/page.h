#pragma once

#include "assets/search_paths.h"
#include "support/runner.h"
#include "world/face_origin.h"
#include "world/portal_graph.h"
#include "world/target.h"
#include "world/world.h"

namespace mapc {

/// What a page tells of a map besides what the World holds.
struct PageNotes {
  struct Limit {
    std::string_view what;
    int count;
    int limit;
  };

  std::string name;
  std::vector<Diagnostic> messages = {};
  std::vector<Limit> limits = {};
  std::vector<FaceOrigin> origins = {};  ///< Per face, or none.
  std::vector<Winding> holes = {};
  std::vector<std::vector<Vec3>> trails = {};
  PortalGraph portals = {};
  std::vector<int> cellOfCluster = {};  ///< Empty where the portals are between the world's own clusters.
};

/// The longest side of a picture in a page.
inline constexpr int kLargestPagePicture = 512;

/// One HTML file that shows the world, which may lack a tree, a PVS or light. Without `pictureSide`, pictures are made
/// smaller the more of them there are. The page lists the diagnostics too, with those that it adds.
std::string writePage(const World& world, const Target& target, const PageNotes& notes, SearchPaths& content,
                      std::optional<int> pictureSide, Runner& runner, Diagnostics& diagnostics);

}  // namespace mapc
