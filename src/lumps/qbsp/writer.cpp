#include <algorithm>

#include "lumps/entity_text.h"
#include "lumps/qbsp.h"
#include "lumps/qbsp/build_notes.h"
#include "lumps/qbsp/records.h"
#include "lumps/vis_rows.h"
#include "world/miptex.h"

namespace mapc {
namespace qbsp {
namespace {

int codeOf(Contents contents) {
  const auto* found =
      std::ranges::find_if(kContentsCodes, [&](const auto& kind) { return (contents & kind.first) == kind.first; });
  return found == kContentsCodes.end() ? -1 : found->second;
}

class Writer {
 public:
  explicit Writer(const World& world) : world_(world), layouts_(world), numbers_(world.leaves.size()) {}

  std::string write() && {
    lumps_[kEntities] = writeEntities(world_.entities);
    std::vector<World::StoredPlane> planes;
    for (size_t i = 0; i < world_.planes.size(); i += 2) planes.push_back(world_.planes[i]);
    put(kPlanes, planes, kPlane);
    put(kVertices, world_.vertices, kVector);
    put(kTexinfo, world_.texinfos, layouts_);
    put(kClipNodes, world_.clipNodes, layouts_);
    put(kLeafFaces, world_.leafFaces, layouts_);
    put(kEdges, world_.edges, layouts_);
    put(kSurfaceEdges, world_.surfaceEdges, kI32);
    putTextures();
    putFaces();
    putTrees();
    return assemble();
  }

  QbspSizes measure() && {
    putTextures();
    numberLeaves(world_.models.front().root);
    putVisibility(countOf(kept_));
    return {countOf(lumps_[kTextures]), countOf(world_.lighting(DynamicRange::Low).luxels) * layouts_.luxelBytes(),
            countOf(lumps_[kVisibility])};
  }

  QbspLeafCounts countLeaves() && {
    numberLeaves(world_.models.front().root);
    const int ofWorld = countOf(kept_);
    for (const World::Model& model : std::span(world_.models).subspan(1)) numberLeaves(model.root);
    return {1 + countOf(kept_), ofWorld};
  }

 private:
  template <class Record, class Layout>
  void put(Lump lump, const std::vector<Record>& records, const Layout& layout) {
    lumps_[lump] = writeRecords(lump, records, layout);
  }

  void putTextures() {
    std::string& bytes = lumps_[kTextures];
    append<int32_t>(bytes, countOf(world_.textures));
    bytes.resize(4 + 4 * world_.textures.size());
    for (size_t i = 0; i < world_.textures.size(); ++i) {
      const Texture& texture = world_.textures[i];
      overwrite<int32_t>(bytes, 4 + 4 * i, texture.name.empty() ? -1 : countOf(bytes));
      if (!texture.name.empty()) bytes += writeMiptex(texture, world_.family == Family::GoldSrc);
    }
  }

  void putFaces() {
    const Lighting& lighting = world_.lighting(DynamicRange::Low);
    std::vector<LitFace> records;
    for (size_t i = 0; i < world_.faces.size(); ++i)
      records.push_back({world_.faces[i], lighting.faces.empty() ? FaceLight() : lighting.faces[i]});
    put(kFaces, records, layouts_);
    for (const Rgbe& luxel : lighting.luxels) {
      if (layouts_.luxelBytes() == 3) {
        lumps_[kLighting].append(luxel.mantissas.begin(), luxel.mantissas.end());
      } else {
        // Some engines scale the .lit file's colours to this.
        append<uint8_t>(lumps_[kLighting], std::ranges::max(luxel.mantissas));
      }
    }
  }

  /// Numbers the leaves that the file needs, depth first, and returns how many the tree has in all.
  int numberLeaves(TreeRef at, bool mayShare = true) {
    if (!at.isLeaf()) {
      const auto [front, back] = world_.nodes[at.index()].children;
      const int inFront = numberLeaves(front);
      // DarkPlaces refuses a node whose children are one and the same.
      return inFront + numberLeaves(back, !front.isLeaf() || numbers_[front.index()] != 0);
    }
    const World::Leaf& leaf = world_.leaves[at.index()];
    const bool isShared = mayShare && codeOf(leaf.contents) == StoredLeaf().contents && leaf.faces.count == 0;
    if (numbers_[at.index()] == 0 && !isShared) {
      kept_.push_back(&leaf);
      numbers_[at.index()] = countOf(kept_);
    }
    return 1;
  }

  /// Returns where each cluster's row starts. A row has a bit for each leaf.
  std::vector<int> putVisibility(int visLeaves) {
    const BitMatrix& pvs = world_.visibility.pvs;
    std::vector<std::vector<int>> leavesOf(pvs.rows());
    for (int leaf = 0; leaf < visLeaves && pvs.rows() > 0; ++leaf) {
      if (kept_[leaf]->cluster >= 0) leavesOf[kept_[leaf]->cluster].push_back(leaf);
    }
    std::vector<int> starts(pvs.rows());
    std::map<std::string, int> known;
    std::vector<BitMatrix::Word> row;
    for (int cluster = 0; cluster < pvs.rows(); ++cluster) {
      if (leavesOf[cluster].empty()) continue;
      row.assign(BitMatrix::wordsFor(visLeaves), 0);
      forEachBit(pvs[cluster], [&](int other) {
        for (const int leaf : leavesOf[other]) setBit(row, leaf);
      });
      std::string packed;
      compressRow(row, visLeaves, packed);
      const auto [entry, isNew] = known.try_emplace(std::move(packed), countOf(lumps_[kVisibility]));
      if (isNew) lumps_[kVisibility] += entry->first;
      starts[cluster] = entry->second;
    }
    return starts;
  }

  void putTrees() {
    const auto renumber = [&](TreeRef& at) { at = at.isLeaf() ? TreeRef::toLeaf(numbers_[at.index()]) : at; };
    std::vector<StoredModel> models;
    for (const World::Model& model : world_.models) {
      const int before = countOf(kept_);
      const int all = numberLeaves(model.root);
      if (models.empty()) worldLeaves_ = all;
      models.push_back({model, countOf(kept_) - before});
      renumber(models.back().model.root);
    }
    put(kModels, models, layouts_);

    std::vector<World::Node> nodes = world_.nodes;
    for (World::Node& node : nodes) std::ranges::for_each(node.children, renumber);
    put(kNodes, nodes, layouts_);

    const std::vector<int> rows = putVisibility(models.front().leafCount);
    std::vector<StoredLeaf> leaves(1);
    for (const World::Leaf* leaf : kept_) {
      const int row = leaf->cluster >= 0 && !rows.empty() ? rows[leaf->cluster] : -1;
      leaves.push_back({codeOf(leaf->contents), row, leaf->box, leaf->faces, leaf->sounds});
    }
    put(kLeaves, leaves, layouts_);
  }

  std::string assemble() {
    std::string file;
    append<int32_t>(file, world_.version);
    file.resize(kHeaderSize);
    const auto place = [&](size_t entry, const std::string& lump) {
      if (file.size() + lump.size() > std::numeric_limits<int32_t>::max())
        throw MapError("limit", "the map is larger than 2 GiB");
      overwrite<std::array<int32_t, 2>>(file, entry, {countOf(file), countOf(lump)});
      file += lump;
      file.resize((file.size() + 3) / 4 * 4);
    };
    for (size_t number = 0; number < kLumpCount; ++number) place(4 + 8 * number, lumps_[number]);

    std::map<std::string, std::string> named = world_.namedLumps;
    if (!world_.brushPrints.empty()) named[kBuildNotesName] = writeBuildNotes(world_, worldLeaves_);
    if (named.empty()) return file;
    file += "BSPX";
    append<int32_t>(file, countOf(named));
    size_t entry = file.size();
    file.resize(entry + named.size() * (kLumpNameSize + 8));
    for (const auto& [name, lump] : named) {
      file.replace(entry, name.size(), name);
      place(entry + kLumpNameSize, lump);
      entry += kLumpNameSize + 8;
    }
    return file;
  }

  const World& world_;
  Layouts layouts_;
  std::array<std::string, kLumpCount> lumps_;
  std::vector<int> numbers_;              ///< Per leaf, its number in the file.
  std::vector<const World::Leaf*> kept_;  ///< The file's leaves from 1 on.
  int worldLeaves_ = 0;
};

}  // namespace
}  // namespace qbsp

QbspLeafCounts countStoredLeaves(const World& world) { return qbsp::Writer(world).countLeaves(); }

QbspSizes sizesOfLumps(const World& world) { return qbsp::Writer(world).measure(); }

std::string writeQbsp(const World& world) { return qbsp::Writer(world).write(); }

}  // namespace mapc
