#pragma once

#include <algorithm>
#include <map>

#include "inspect/diff.h"

namespace mapc {

/// Sums amounts by room-sized cubes.
class ChangeTally {
 public:
  void add(const Change::Place& place, double amount) {
    if (!(amount > 0) || !place.point.allFinite()) return;
    constexpr double kCube = 256;
    Cube& cube = cubes_[placeOf((place.point / kCube).array().floor())];
    cube.sum += amount;
    if (amount > cube.most) std::tie(cube.most, cube.place) = std::tie(amount, place);
  }

  [[nodiscard]] Change change() const {
    constexpr size_t kMostPlaces = 3;
    Change all;
    std::vector<Cube> cubes;
    for (const auto& [corner, cube] : cubes_) all.amount += cubes.emplace_back(cube).sum;
    std::ranges::stable_sort(cubes, std::greater{}, &Cube::sum);
    for (size_t i = 0; i < std::min(kMostPlaces, cubes.size()); ++i) all.places.push_back(cubes[i].place);
    return all;
  }

 private:
  struct Cube {
    double sum = 0;
    double most = 0;
    Change::Place place;
  };

  std::map<std::array<double, 3>, Cube> cubes_;
};

}  // namespace mapc
