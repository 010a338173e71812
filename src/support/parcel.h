#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/runner.h"

// A parcel is the packed results of some items of one batch. Parcels that are laid end to end are a parcel.
namespace mapc {

/// Returns the size of the item's result.
int64_t runIntoParcel(const Runner::Batch& batch, int item, std::string& parcel);

struct PackedItem {
  int item;
  std::string_view packed;
};

/// They point into the parcel.
std::vector<PackedItem> itemsIn(std::string_view parcel);

std::string withoutRepeats(std::string_view parcel);

}  // namespace mapc
