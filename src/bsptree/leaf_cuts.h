#pragma once

#include <vector>

#include "bsptree/sightlines.h"
#include "geometry/wireframe.h"

// All of a leaf draws whatever any part of it sees, and is drawn from wherever any part of it is seen. These say where
// a cut would do most against that. Detail is not counted, so that adding it never changes the portals.

namespace mapc {

struct LeafCut {
  int axis = 0;
  double position = 0;
  double worth = 0;  ///< 0 where the leaf is best left whole.
};

/// What is in an open leaf.
struct LeafSpace {
  Wireframe cell;
  std::vector<Winding> surfaces;
  std::vector<Sightlines::Stretch> stretches;
  std::vector<Bounds> portals;
};

/// Across the leaf's length, and worth something only if that is over `longest`.
LeafCut halvingCut(const LeafSpace& space, double longest);

/// Finds cuts that leave all the sightlines to some other leaves on one side. The worth is the pairs of faces that
/// then no longer see each other, for each portal that the cut adds.
class SightCutter {
 public:
  /// The first is Sightlines::leaves, and the second has weightOf() each leaf.
  SightCutter(std::span<const int> leavesOfLines, std::span<const double> weights);

  static double weightOf(const LeafSpace& space);

  LeafCut bestCut(const LeafSpace& space);

  /// Of all that the leaf which bestCut() was last given sees.
  [[nodiscard]] double weightSeen() const { return weightSeen_; }

 private:
  /// From where in the leaf in hand another is seen.
  struct View {
    Eigen::Array4f low = Eigen::Array4f::Constant(kWorldExtent);  ///< The last lane is not used.
    Eigen::Array4f high = -low;
    int lines = 0;
  };

  std::span<const int> leavesOfLines_;
  std::span<const double> weights_;
  std::vector<View> views_;
  std::vector<int> seen_;
  double weightSeen_ = 0;
};

}  // namespace mapc
