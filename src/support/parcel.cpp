#include "support/parcel.h"

#include "support/bytes.h"

namespace mapc {

int64_t runIntoParcel(const Runner::Batch& batch, int item, std::string& parcel) {
  std::string packed;
  batch.run(item, &packed);
  append<int32_t>(parcel, item);
  append<int64_t>(parcel, std::ssize(packed));
  parcel += packed;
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

}  // namespace mapc
