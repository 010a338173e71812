#include "support/parcel.h"

#include <unordered_set>

#include "support/bytes.h"

namespace mapc {
namespace {

void addTo(std::string& parcel, const PackedItem& added) {
  append<int32_t>(parcel, added.item);
  append<int64_t>(parcel, std::ssize(added.packed));
  parcel += added.packed;
}

}  // namespace

int64_t runIntoParcel(const Runner::Batch& batch, int item, std::string& parcel) {
  std::string packed;
  batch.run(item, &packed);
  addTo(parcel, {item, packed});
  return std::ssize(packed);
}

std::vector<PackedItem> itemsIn(std::string_view parcel) {
  std::vector<PackedItem> items;
  for (ByteReader in(parcel); !in.rest().empty();) {
    const auto item = in.read<int32_t>();
    items.push_back({item, in.take(in.read<int64_t>())});
  }
  return items;
}

std::string withoutRepeats(std::string_view parcel) {
  std::string kept;
  std::unordered_set<int> seen;
  for (const PackedItem& each : itemsIn(parcel)) {
    if (seen.insert(each.item).second) addTo(kept, each);
  }
  return kept;
}

}  // namespace mapc
