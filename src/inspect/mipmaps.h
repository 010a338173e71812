#pragma once

#include <vector>

#include "inspect/material_pictures.h"

namespace mapc {

/// A picture that repeats, at every size down to a pixel.
class Mipmaps {
 public:
  explicit Mipmaps(Picture picture);

  /// Linear colour and alpha about a place, averaged over a width. Both are in repeats of the picture.
  [[nodiscard]] Eigen::Array4f at(const Eigen::Array2d& place, double width) const;

 private:
  std::vector<Picture> levels_;
};

}  // namespace mapc
