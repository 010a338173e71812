#include <algorithm>

#include "lumps/entity_text.h"
#include "lumps/qbsp.h"
#include "lumps/qbsp/build_notes.h"
#include "lumps/qbsp/records.h"
#include "lumps/vis_rows.h"
#include "lumps/world_check.h"
#include "support/input_limits.h"
#include "support/text.h"
#include "world/luxel_extents.h"
#include "world/miptex.h"

namespace mapc {
namespace qbsp {
namespace {

[[noreturn]] void damaged(const std::string& problem) { throw MapError("damaged-file", problem); }

Contents contentsOf(int code) {
  const auto* found = std::ranges::find(kContentsCodes, code, &std::pair<Contents, int>::second);
  return found == kContentsCodes.end() ? Contents::Empty : found->first;
}

class Reader {
 public:
  explicit Reader(std::string_view file) : file_(file) {}

  World read() && {
    readDirectory();
    const Layouts layouts(world_);
    world_.entities = readEntities(lumps_[kEntities]);
    readRecords(lumps_[kVertices], world_.vertices, kVector);
    readRecords(lumps_[kTexinfo], world_.texinfos, layouts);
    readRecords(lumps_[kNodes], world_.nodes, layouts);
    readRecords(lumps_[kClipNodes], world_.clipNodes, layouts);
    readRecords(lumps_[kLeafFaces], world_.leafFaces, layouts);
    readRecords(lumps_[kEdges], world_.edges, layouts);
    readRecords(lumps_[kSurfaceEdges], world_.surfaceEdges, kI32);
    readRecords(lumps_[kLeaves], leaves_, layouts);
    takePlanes();
    takeTextures();
    takeFaces(layouts);
    takeModels(layouts);
    takeVisibility();
    // The first check makes it safe to measure the faces, and the second covers their lightmaps.
    checkReferences(world_);
    measureFaces();
    takeLuxels(layouts);
    checkReferences(world_);

    const Tree tree = world_.treeOf(world_.models.front());
    const bool isFilledIn = !tree.leaves[tree.leafAt(tree.bounds.max() + Vec3::Ones())].isOpen();
    world_.areas.resize(isFilledIn ? 2 : 1);
    return std::move(world_);
  }

 private:
  /// Parts that name the same bytes again and again would take any amount of memory.
  void claim(size_t bytes) {
    claimed_ += bytes;
    if (claimed_ > 4 * file_.size()) damaged("its parts overlap");
  }

  void readDirectory() {
    ByteReader in(file_);
    world_.version = in.read<int32_t>();
    if (world_.version != 29 && world_.version != 30 && world_.version != kBsp2Version)
      damaged("this is not a Source, GoldSrc or Quake BSP");
    world_.family = world_.version == 30 ? Family::GoldSrc : Family::Quake;
    size_t end = kHeaderSize;
    for (std::string_view& lump : lumps_) {
      const auto [offset, length] = in.read<std::array<int32_t, 2>>();
      if (length == 0) continue;
      lump = ByteReader(file_, offset).take(length);
      end = std::max(end, (static_cast<size_t>(offset) + lump.size() + 3) / 4 * 4);
    }
    if (end > file_.size() || !file_.substr(end).starts_with("BSPX")) return;
    ByteReader extension(file_.substr(end + 4));
    for (auto count = extension.read<int32_t>(); count > 0; --count) {
      const std::string_view name = extension.readName(kLumpNameSize);
      const auto [offset, length] = extension.read<std::array<int32_t, 2>>();
      world_.namedLumps[std::string(name)] = ByteReader(file_, offset).take(length);
      claim(length);
    }
  }

  void takePlanes() {
    std::vector<World::StoredPlane> planes;
    readRecords(lumps_[kPlanes], planes, kPlane);
    for (const World::StoredPlane& plane : planes)
      world_.planes.insert(world_.planes.end(), {plane, {Vec3f::Zero() - plane.normal, 0 - plane.dist, plane.type}});
  }

  void takeTextures() {
    ByteReader in(lumps_[kTextures]);
    for (auto count = in.rest().empty() ? 0 : in.read<int32_t>(); count > 0; --count) {
      const auto offset = in.read<int32_t>();
      world_.textures.push_back(
          offset < 0 ? Texture()
                     : readMiptex(ByteReader(lumps_[kTextures], offset).rest(), world_.family == Family::GoldSrc));
      claim(world_.textures.back().mips.size());
    }
    for (Texinfo& texinfo : world_.texinfos) {
      texinfo.luxels = luxelsOfTexels(texinfo.texels);
      if (texinfo.texture < 0 || texinfo.texture >= countOf(world_.textures)) damaged("a texinfo has no texture");
      // Engines go by the name.
      const std::string name = lowerCase(world_.textures[texinfo.texture].name);
      if (name.starts_with("sky") || name.starts_with("env_sky")) texinfo.flags |= SurfaceFlags::Sky;
      if (name.starts_with(world_.family == Family::Quake ? '*' : '!')) texinfo.flags |= SurfaceFlags::Warp;
    }
  }

  void takeFaces(const Layouts& layouts) {
    std::vector<LitFace> records;
    readRecords(lumps_[kFaces], records, layouts);
    for (LitFace& record : records) {
      record.face.onNode = true;
      world_.faces.push_back(record.face);
      world_.lighting(DynamicRange::Low).faces.push_back(record.light);
    }
  }

  void measureFaces() {
    for (World::Face& face : world_.faces) {
      const Winding corners = world_.windingOf(face);
      face.area = static_cast<float>(area(corners));
      if (world_.texinfos[face.texinfo].isLit()) setLuxelExtents(face, world_.texinfos[face.texinfo].texels, corners);
    }
  }

  void takeLuxels(const Layouts& layouts) {
    const std::string_view bytes = lumps_[kLighting];
    const size_t step = layouts.luxelBytes();
    std::vector<Rgbe>& luxels = world_.lighting(DynamicRange::Low).luxels;
    luxels.resize(bytes.size() / step);
    for (size_t i = 0; i < luxels.size(); ++i) {
      for (size_t channel = 0; channel < 3; ++channel) luxels[i].mantissas[channel] = bytes[i * step + channel % step];
    }
  }

  /// Gives each place in a tree a leaf of its own, depth first.
  void takeLeaves(TreeRef& root, int visLeaves, std::vector<bool>& isTaken) {
    std::vector<std::pair<TreeRef*, World::Box>> pending{{&root, {}}};
    while (!pending.empty()) {
      const auto [at, around] = pending.back();
      pending.pop_back();
      const int index = at->index();
      if (index >= (at->isLeaf() ? countOf(leaves_) : countOf(world_.nodes))) damaged("a node's child is out of range");
      if (!at->isLeaf()) {
        World::Node& node = world_.nodes[index];
        if (isTaken[index]) continue;
        isTaken[index] = true;
        pending.insert(pending.end(), {{&node.children[kBack], node.box}, {&node.children[kFront], node.box}});
        continue;
      }
      const StoredLeaf& stored = index == 0 ? StoredLeaf{.box = around} : leaves_[index];
      *at = TreeRef::toLeaf(countOf(world_.leaves));
      const bool isSealing = hasAny(contentsOf(stored.contents), Contents::Sealing);
      const bool hasRow = index > 0 && index <= visLeaves;
      world_.leaves.push_back({contentsOf(stored.contents),
                               hasRow && (!isSealing || stored.row >= 0) ? index - 1 : kNoCluster,
                               0,
                               0,
                               stored.box,
                               stored.faces,
                               {},
                               -1,
                               stored.sounds});
      columns_.push_back(hasRow ? index - 1 : -1);
    }
  }

  void takeModels(const Layouts& layouts) {
    std::vector<StoredModel> models;
    readRecords(lumps_[kModels], models, layouts);
    if (models.empty() || models.front().leafCount < 0 || models.front().leafCount >= countOf(leaves_))
      damaged("the world itself is out of range");
    visLeaves_ = models.front().leafCount;
    world_.leaves.emplace_back().cluster = kNoCluster;
    columns_.push_back(kNoCluster);
    std::vector<bool> isTaken(world_.nodes.size());
    int worldLeaves = 0;
    for (StoredModel& stored : models) {
      takeLeaves(stored.model.root, world_.models.empty() ? visLeaves_ : 0, isTaken);
      if (world_.models.empty()) worldLeaves = countOf(world_.leaves) - 1;
      // Quake has no third hull, and compilers leave anything there.
      if (world_.family == Family::Quake && stored.model.hulls.back().code >= countOf(world_.clipNodes))
        stored.model.hulls.back() = TreeRef::toLeaf(kHullOpen);
      world_.models.push_back(stored.model);
    }
    if (const auto notes = world_.namedLumps.extract(kBuildNotesName))
      readBuildNotes(notes.mapped(), world_, worldLeaves);
  }

  void takeVisibility() {
    if (lumps_[kVisibility].empty()) return;
    const int clusters = world_.clusterCount();
    requireAtMost(clusters, kMostReadClusters, "clusters");
    std::vector<int> clusterOfColumn(visLeaves_, kNoCluster);
    std::vector<int> columnOfCluster(clusters, -1);
    for (size_t leaf = 0; leaf < columns_.size(); ++leaf) {
      if (columns_[leaf] < 0 || world_.leaves[leaf].cluster < 0) continue;
      clusterOfColumn[columns_[leaf]] = world_.leaves[leaf].cluster;
      columnOfCluster[world_.leaves[leaf].cluster] = columns_[leaf];
    }
    BitMatrix& pvs = world_.visibility.pvs = BitMatrix(clusters, clusters);
    std::vector<BitMatrix::Word> row;
    for (int cluster = 0; cluster < clusters; ++cluster) {
      if (columnOfCluster[cluster] < 0) continue;
      const int start = leaves_[columnOfCluster[cluster] + 1].row;
      row.assign(BitMatrix::wordsFor(visLeaves_), start < 0 ? ~BitMatrix::Word{0} : 0);
      if (start >= 0) decompressRow(ByteReader(lumps_[kVisibility], start).rest(), visLeaves_, row);
      forEachBit(row, [&](int column) {
        if (column < visLeaves_ && clusterOfColumn[column] >= 0) setBit(pvs[cluster], clusterOfColumn[column]);
      });
    }
  }

  std::string_view file_;
  std::array<std::string_view, kLumpCount> lumps_;
  std::vector<StoredLeaf> leaves_;
  size_t claimed_ = 0;
  int visLeaves_ = 0;
  std::vector<int> columns_;  ///< Per leaf of the world, its bit in the file's rows, or -1.
  World world_;
};

}  // namespace
}  // namespace qbsp

World readQbsp(std::string_view bytes) { return qbsp::Reader(bytes).read(); }

}  // namespace mapc
