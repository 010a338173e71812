#include "lumps/vbsp/fitting_records.h"

namespace mapc::vbsp {
namespace {

struct OccluderRecord {
  Occluder occluder;
  Range polygons;
};

struct PolygonRecord {
  Range vertices;
  int plane = 0;
};

constexpr auto kOccluder = [](auto& io, OccluderRecord& record) {
  io.i32(record.occluder.flags);
  kRange32(io, record.polygons);
  io.vector(record.occluder.min);
  io.vector(record.occluder.max);
  io.i32(record.occluder.area);
};

constexpr auto kPolygon = [](auto& io, PolygonRecord& record) {
  kRange32(io, record.vertices);
  io.i32(record.plane);
};

template <class T>
std::span<const T> checked(Range range, const std::vector<T>& list) {
  if (range.first < 0 || range.count < 0 || range.first > countOf(list) - range.count)
    throw MapError("damaged-file", "an occluder's list is out of range");
  return range.of(list);
}

}  // namespace

std::vector<Occluder> readOccluders(std::string_view bytes) {
  if (bytes.empty()) return {};
  FieldReader in(bytes);
  std::vector<OccluderRecord> records;
  std::vector<PolygonRecord> polygons;
  std::vector<int> vertices;
  in.counted(records, kOccluder);
  in.counted(polygons, kPolygon);
  in.counted(vertices, kI32);

  std::vector<Occluder> occluders;
  size_t taken = 0;
  for (const OccluderRecord& record : records) {
    Occluder& occluder = occluders.emplace_back(record.occluder);
    for (const PolygonRecord& polygon : checked(record.polygons, polygons)) {
      const std::span own = checked(polygon.vertices, vertices);
      taken += 1 + own.size();
      if (taken > bytes.size()) throw MapError("damaged-file", "the occluders' lists overlap");
      occluder.polygons.push_back({{own.begin(), own.end()}, polygon.plane});
    }
  }
  return occluders;
}

std::string writeOccluders(const std::vector<Occluder>& occluders) {
  std::vector<OccluderRecord> records;
  std::vector<PolygonRecord> polygons;
  std::vector<int> vertices;
  for (const Occluder& occluder : occluders) {
    records.push_back({occluder, {countOf(polygons), countOf(occluder.polygons)}});
    for (const Occluder::Polygon& polygon : occluder.polygons) {
      polygons.push_back({{countOf(vertices), countOf(polygon.vertices)}, polygon.plane});
      vertices.insert(vertices.end(), polygon.vertices.begin(), polygon.vertices.end());
    }
  }
  FieldWriter out;
  out.counted(records, kOccluder);
  out.counted(polygons, kPolygon);
  out.counted(vertices, kI32);
  return std::move(out.bytes);
}

}  // namespace mapc::vbsp
