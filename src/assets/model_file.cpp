#include "assets/model_file.h"

#include "support/input_limits.h"

namespace mapc {

void ModelFile::require(bool isSound, std::string_view problem) {
  if (!isSound) throw MapError("bad-asset", std::string(problem));
}

Vec3f ModelFile::vector(int64_t at) const {
  const auto [x, y, z] = get<std::array<float, 3>>(at);
  Vec3f read(x, y, z);
  require(read.allFinite(), "a coordinate is not a number");
  return read;
}

std::string ModelFile::text(int64_t record, int field) const {
  const int offset = number(record + field);
  if (offset == 0) return {};
  return std::string(ByteReader(ByteReader(bytes_, record + offset).rest().substr(0, kLongestName)).readText());
}

std::vector<int64_t> ModelFile::claim(int64_t first, int64_t count, int size) {
  if (count == 0) return {};
  ByteReader(bytes_, first).take(count * size);
  unclaimed_ -= count * size;
  require(unclaimed_ >= 0, "its lists overlap");
  std::vector<int64_t> records(count);
  for (int64_t i = 0; i < count; ++i) records[i] = first + i * size;
  return records;
}

}  // namespace mapc
