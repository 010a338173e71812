#include "assets/studio_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/bytes.h"
#include "support/indices.h"
#include "support/text.h"
#include "world/texels.h"

namespace mapc {
namespace {

constexpr int kVersion = 10;
constexpr uint32_t kAdditiveFlag = 0x20;
constexpr uint32_t kMaskedFlag = 0x40;
// Records may share their data, so a small damaged file could ask for any amount. Real models stay far below these.
constexpr int kMostTriangles = 1 << 21;
constexpr int kMostTextures = 1024;

template <size_t Count>
using Unused = std::array<char, Count>;

struct Table {
  int32_t count;
  int32_t offset;
};

struct Header {
  Unused<140> identityAndBounds;
  Table bones;
  Unused<16> controllersAndHitboxes;
  Table sequences;
  Table sequenceFiles;
  Table textures;
  int32_t pixelsOffset;
  int32_t slotsPerSkin;
  Table skins;  ///< Each gives the texture of every slot.
  Table bodyParts;
};

/// A bone has six channels: its place, then its turns about x, y and z in radians.
struct BoneRecord {
  Unused<32> name;
  int32_t parent;
  Unused<28> controllers;
  std::array<float, 6> rest;
  std::array<float, 6> step;  ///< What one unit of animation adds.
};

struct SequenceRecord {
  Unused<124> timingAndBounds;
  int32_t tracksOffset;
  Unused<28> blends;
  int32_t file;  ///< 0 is the model's own.
  Unused<16> transitions;
};

/// Per channel of one bone, how far on its values start; 0 where it stays at rest.
using TrackRecord = std::array<uint16_t, 6>;

struct BodyPartRecord {
  Unused<64> name;
  int32_t choiceCount;
  int32_t placeValue;  ///< An entity's `body` is a number with one digit per part.
  int32_t choicesOffset;
};

struct ChoiceRecord {
  Unused<72> name;
  Table meshes;
  int32_t vertexCount;
  int32_t vertexBonesOffset;
  int32_t verticesOffset;
  Unused<20> normals;
};

struct MeshRecord {
  int32_t triangleCount;
  int32_t runsOffset;
  int32_t slot;
  Unused<8> normals;
};

struct CornerRecord {
  uint16_t vertex;
  uint16_t normal;
  std::array<int16_t, 2> texel;
};

struct TextureRecord {
  Unused<64> name;
  uint32_t flags;
  int32_t width;
  int32_t height;
  int32_t pixelsOffset;
};

static_assert(sizeof(Header) == 212 && sizeof(BoneRecord) == 112 && sizeof(SequenceRecord) == 176);
static_assert(sizeof(BodyPartRecord) == 76 && sizeof(ChoiceRecord) == 112 && sizeof(TextureRecord) == 80);

/// One of a model's files. Whatever is wrong with it is reported under its name.
class StudioFile {
 public:
  StudioFile(SearchPaths& content, std::string name, std::string_view magic) : name_(std::move(name)) {
    std::optional<std::string> found = content.read(name_);
    if (!found) throw MapError("missing-model", fmt::format("{} is not in the game's folders", name_));
    bytes_ = std::move(*found);
    require(bytes_.starts_with(magic) && at<int32_t>(4) == kVersion, "it is not a studio model of version 10");
  }

  void require(bool condition, std::string_view fault) const {
    if (!condition) throw MapError("damaged-file", fmt::format("{} cannot be read: {}", name_, fault));
  }

  template <class T>
  [[nodiscard]] std::vector<T> list(int64_t count, int64_t offset) const {
    if (count == 0) return {};
    const auto size = static_cast<int64_t>(bytes_.size());
    require(count > 0 && offset >= 0 && count <= (size - offset) / int64_t{sizeof(T)},
            "it ends early, or an offset in it is wrong");
    ByteReader reader(bytes_, offset);
    std::vector<T> items(count);
    for (T& item : items) item = reader.read<T>();
    return items;
  }

  template <class T>
  [[nodiscard]] std::vector<T> list(Table table) const {
    return list<T>(table.count, table.offset);
  }

  /// The record at `index` in a list that starts at `offset`.
  template <class T>
  [[nodiscard]] T at(int64_t offset, int64_t index = 0) const {
    return list<T>(1, offset + index * int64_t{sizeof(T)}).front();
  }

  [[nodiscard]] Header header() const { return at<Header>(0); }

  [[nodiscard]] std::string companionName(std::string_view suffix) const {
    return fmt::format("{}{}.mdl", name_.substr(0, name_.rfind('.')), suffix);
  }

 private:
  std::string name_;
  std::string bytes_;
};

int chosenOrFirst(int choice, int count) { return choice >= 0 && choice < count ? choice : 0; }

/// Per bone and channel, the steps away from rest in a sequence's first frame.
std::vector<std::array<int16_t, 6>> firstFrame(SearchPaths& content, const StudioFile& model, int wanted, int bones) {
  std::vector<std::array<int16_t, 6>> frame(bones);
  const Table sequences = model.header().sequences;
  if (sequences.count == 0) return frame;

  const auto sequence = model.at<SequenceRecord>(sequences.offset, chosenOrFirst(wanted, sequences.count));
  std::optional<StudioFile> separate;
  if (sequence.file != 0) separate.emplace(content, model.companionName(fmt::format("{:02}", sequence.file)), "IDSQ");
  const StudioFile& file = separate ? *separate : model;

  for (int bone = 0; bone < bones; ++bone) {
    const int64_t start = sequence.tracksOffset + bone * int64_t{sizeof(TrackRecord)};
    const auto track = file.at<TrackRecord>(start);
    for (size_t channel = 0; channel < track.size(); ++channel) {
      // Values are run-length coded, and the first follows its run's two counts.
      if (track[channel] != 0) frame[bone][channel] = file.at<int16_t>(start + track[channel] + 2);
    }
  }
  return frame;
}

/// Per bone, the way from its space to the world.
std::vector<Eigen::Affine3d> poseBones(SearchPaths& content, const StudioFile& model, const StudioPose& pose) {
  const auto bones = model.list<BoneRecord>(model.header().bones);
  const auto frame = firstFrame(content, model, pose.sequence, countOf(bones));
  std::vector<Eigen::Affine3d> posed;
  for (int index = 0; index < countOf(bones); ++index) {
    const BoneRecord& bone = bones[index];
    model.require(bone.parent >= -1 && bone.parent < index, "a bone comes before its parent");
    const auto channel = [&](int c) { return bone.rest[c] + static_cast<double>(bone.step[c]) * frame[index][c]; };
    Eigen::Affine3d toWorld = bone.parent < 0 ? pose.placement : posed[bone.parent];
    toWorld.translate(Vec3(channel(0), channel(1), channel(2)));
    for (const int axis : {2, 1, 0}) toWorld.rotate(Eigen::AngleAxisd(channel(3 + axis), Vec3::Unit(axis)));
    posed.push_back(toWorld);
  }
  return posed;
}

std::vector<StudioTexture> readTextures(const StudioFile& file) {
  std::vector<StudioTexture> textures;
  file.require(file.header().textures.count <= kMostTextures, "it has too many textures");
  for (const TextureRecord& record : file.list<TextureRecord>(file.header().textures)) {
    file.require(record.width > 0 && record.height > 0, "a texture has no size");
    StudioTexture texture{(record.flags & kAdditiveFlag) != 0, record.width, record.height, {}};
    if ((record.flags & kMaskedFlag) != 0) {
      for (const uint8_t pixel : file.list<uint8_t>(int64_t{record.width} * record.height, record.pixelsOffset))
        texture.holes.push_back(pixel == kHoleIndex);
    }
    textures.push_back(std::move(texture));
  }
  return textures;
}

/// Per slot, the texture that a skin puts there.
std::vector<uint16_t> readSkin(const StudioFile& file, int wanted) {
  const Header header = file.header();
  const int64_t before = int64_t{chosenOrFirst(wanted, header.skins.count)} * header.slotsPerSkin;
  auto skin = file.list<uint16_t>(header.slotsPerSkin, header.skins.offset + before * int64_t{sizeof(uint16_t)});
  for (const int texture : skin) file.require(texture < header.textures.count, "a skin names a texture that it lacks");
  return skin;
}

std::vector<Vec3f> poseVertices(const StudioFile& model, const ChoiceRecord& choice,
                                const std::vector<Eigen::Affine3d>& bones) {
  const auto stored = model.list<std::array<float, 3>>(choice.vertexCount, choice.verticesOffset);
  const auto boneOf = model.list<uint8_t>(choice.vertexCount, choice.vertexBonesOffset);
  std::vector<Vec3f> vertices;
  for (size_t i = 0; i < stored.size(); ++i) {
    model.require(boneOf[i] < bones.size(), "a vertex names a bone that it lacks");
    vertices.emplace_back((bones[boneOf[i]] * Vec3(stored[i][0], stored[i][1], stored[i][2])).cast<float>());
    model.require(vertices.back().allFinite(), "a vertex is not a number");
  }
  return vertices;
}

/// Runs of corners follow each other, each after its length: positive for a strip, negative for a fan, 0 at the end.
void addTriangles(const StudioFile& model, int64_t offset, const std::vector<Vec3f>& vertices, int texture,
                  StudioMesh& mesh) {
  const Vec2f size(mesh.textures[texture].width, mesh.textures[texture].height);
  while (const int length = model.at<int16_t>(offset)) {
    offset += sizeof(int16_t);
    const auto run = model.list<CornerRecord>(std::abs(length), offset);
    offset += countOf(run) * int64_t{sizeof(CornerRecord)};
    model.require(countOf(mesh.triangles) + countOf(run) <= kMostTriangles, "it has too many triangles");

    for (int last = 2; last < countOf(run); ++last) {
      // The file winds clockwise, and a strip changes its sense with each triangle.
      std::array<int, 3> order{length < 0 ? 0 : last - 2, last, last - 1};
      if (length > 0 && last % 2 == 1) std::swap(order[1], order[2]);
      StudioMesh::Triangle& triangle = mesh.triangles.emplace_back();
      triangle.texture = texture;
      for (size_t i = 0; i < order.size(); ++i) {
        const CornerRecord& corner = run[order[i]];
        model.require(corner.vertex < vertices.size(), "a triangle names a vertex that it lacks");
        triangle.corners[i] = vertices[corner.vertex];
        triangle.coordinates[i] = Vec2f(corner.texel[0], corner.texel[1]).cwiseQuotient(size);
      }
    }
  }
}

}  // namespace

StudioPose StudioPose::of(const Entity& entity) {
  // SDHLT's bounds. Editors write a scale of 0 for "as it is".
  constexpr double kLeastScale = 0.01;
  constexpr double kGreatestScale = 16;
  Vec3 scale = entity.vector("xform").value_or(Vec3::Zero());
  if (scale.isZero()) scale.setConstant(entity.number("scale").value_or(1));
  for (double& factor : scale) factor = factor < kLeastScale ? 1 : std::min(factor, kGreatestScale);

  Vec3 angles = entity.vector("angles").value_or(Vec3(0, std::max(0.0, entity.number("angle").value_or(0)), 0));
  angles.x() = -angles.x();  // The engine pitches models the other way from everything else.

  StudioPose pose;
  pose.placement.translate(entity.origin()).rotate(rotationOf(angles)).scale(scale);
  pose.body = parseInteger(entity.value("body")).value_or(0);
  pose.skin = parseInteger(entity.value("skin")).value_or(0);
  pose.sequence = parseInteger(entity.value("sequence")).value_or(0);
  return pose;
}

StudioMesh loadStudioModel(SearchPaths& content, std::string_view name, const StudioPose& pose) {
  const StudioFile model(content, std::string(name), "IDST");
  const auto parts = model.list<BodyPartRecord>(model.header().bodyParts);
  const auto bones = poseBones(content, model, pose);

  std::optional<StudioFile> separate;
  if (model.header().textures.count == 0) separate.emplace(content, model.companionName("T"), "IDST");
  const StudioFile& textureFile = separate ? *separate : model;
  StudioMesh mesh{{}, readTextures(textureFile)};
  const std::vector<uint16_t> skin = readSkin(textureFile, pose.skin);

  for (const BodyPartRecord& part : parts) {
    model.require(part.choiceCount > 0 && part.placeValue > 0, "a body part is empty");
    const int digit = std::max(pose.body, 0) / part.placeValue % part.choiceCount;
    const auto choice = model.at<ChoiceRecord>(part.choicesOffset, digit);
    const std::vector<Vec3f> vertices = poseVertices(model, choice, bones);
    for (const MeshRecord& record : model.list<MeshRecord>(choice.meshes)) {
      model.require(record.slot >= 0 && record.slot < countOf(skin), "a mesh names a texture that it lacks");
      addTriangles(model, record.runsOffset, vertices, skin[record.slot], mesh);
    }
  }
  return mesh;
}

}  // namespace mapc
