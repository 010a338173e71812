// Studio models and embedded lightmaps, each on data made here.
#include "assets/studio_model.h"
#include "light_rig.h"
#include "support/bytes.h"
#include "surfaces/embedded_lightmaps.h"
#include "workshop.h"
#include "world/palette.h"

namespace mapc::test {
namespace {

/// An MDL under construction. Fields are set by their offsets, so as to share no mistake with the reader's records.
struct ModelBytes {
  std::string bytes;

  explicit ModelBytes(const std::string& magic = "IDST") : bytes(magic) {
    bytes.resize(244);
    set(4, {10});
  }

  int reserve(int count) {
    bytes.append(count, '\0');
    return countOf(bytes) - count;
  }

  template <class T = int32_t>
  void set(int offset, const std::vector<std::type_identity_t<T>>& values) {
    std::memcpy(&bytes.at(offset), values.data(), values.size() * sizeof(T));
  }

  template <class T>
  int add(const std::vector<T>& values) {
    const int offset = reserve(static_cast<int>(values.size() * sizeof(T)));
    set<T>(offset, values);
    return offset;
  }

  /// A plain, a masked and an additive texture of 4 by 2, and for each a skin that puts it in the second slot.
  void addTextures() {
    const int pixels = add<uint8_t>({0, 255, 0, 0, 0, 0, 0, 255});
    const int textures = reserve(3 * 80);
    set(textures + 64, {0, 4, 2, pixels});
    set(textures + 80 + 64, {0x40, 4, 2, pixels});
    set(textures + 160 + 64, {0x20, 4, 2, pixels});
    set(180, {3, textures, pixels, 2, 3, add<int16_t>({0, 0, 0, 1, 0, 2})});
  }

  /// For two bones. The first is raised by `rise` steps, and turned by `turn` steps about z.
  int addTracks(int16_t rise, int16_t turn) {
    constexpr int16_t kTwoValuesForTwoFrames = 0x0202;
    return add<int16_t>(
        {0, 0, 24, 0, 0, 30, 0, 0, 0, 0, 0, 0, kTwoValuesForTwoFrames, rise, 99, kTwoValuesForTwoFrames, turn, 99});
  }

  /// A square of side 8 that faces up its bone's z.
  void setSquare(int choice, uint8_t bone, bool asFan) {
    const int runs = asFan ? add<int16_t>({-4, 0, 0, 0, 0, 1, 0, 0, 2, 3, 0, 4, 2, 2, 0, 4, 0, 0})
                           : add<int16_t>({4, 0, 0, 0, 0, 1, 0, 0, 2, 2, 0, 4, 0, 3, 0, 4, 2, 0});
    set(choice + 72, {1, add<int32_t>({2, runs, 1, 0, 0}), 4, add<uint8_t>({bone, bone, bone, bone}),
                      add<float>({0, 0, 0, 0, 8, 0, 8, 0, 0, 8, 8, 0})});
  }
};

/// Body 0 is a square on the root bone, and body 1 one on a child bone at x = 16, turned a quarter about x and then z.
/// Bodies 2 and 3 add the first square again. Sequence 0 is at rest, 1 is raised and turned, and 2 is in another file.
ModelBytes squareModel(bool withTextures = true) {
  constexpr auto kQuarterTurn = static_cast<float>(radians(90));
  ModelBytes model;
  const int bones = model.reserve(2 * 112);
  model.set(140, {2, bones});
  model.set(bones + 32, {-1});
  model.set<float>(bones + 88, {1, 1, 0.5, 1, 1, kQuarterTurn / 100});
  model.set<float>(bones + 112 + 64, {16, 0, 0, kQuarterTurn, 0, kQuarterTurn});

  const int sequences = model.reserve(3 * 176);
  model.set(164, {3, sequences});
  model.set(sequences + 124, {model.addTracks(0, 0)});
  model.set(sequences + 176 + 124, {model.addTracks(64, 100)});
  model.set(sequences + 352 + 124, {244});
  model.set(sequences + 352 + 156, {1});

  const int parts = model.reserve(2 * 76);
  const int choices = model.reserve(4 * 112);
  model.set(204, {2, parts});
  model.set(parts + 64, {2, 1, choices});
  model.set(parts + 76 + 64, {2, 2, choices + 224});
  model.setSquare(choices, 0, false);
  model.setSquare(choices + 112, 1, true);
  model.setSquare(choices + 336, 0, true);
  if (withTextures) model.addTextures();
  return model;
}

Entity entityWith(const Keys& keys) {
  Entity entity;
  for (const auto& [key, value] : keys) entity.set(key, value);
  return entity;
}

StudioMesh loadSquare(const Workshop& shop, const Keys& keys = {}) {
  SearchPaths content;
  content.addFolder(shop.path(""));
  return loadStudioModel(content, "models/square.mdl", StudioPose::of(entityWith(keys)));
}

/// The message with which the model is refused.
std::string refusalOf(const Workshop& shop, const Keys& keys = {}) {
  try {
    loadSquare(shop, keys);
  } catch (const MapError& error) {
    return error.diagnostic().message;
  }
  return {};
}

void checkBounds(const StudioMesh& mesh, const Vec3& min, const Vec3& max) {
  Bounds bounds;
  for (const StudioMesh::Triangle& triangle : mesh.triangles) {
    for (const Vec3f& corner : triangle.corners) bounds.extend(corner.cast<double>());
  }
  INFO(bounds.min().transpose() << " to " << bounds.max().transpose());
  CHECK((bounds.min() - min).norm() + (bounds.max() - max).norm() < 1e-3);
}

constexpr int kPaneTexture = 1;

/// A world face and one of a brush entity, both from -32 16 to 48 64 with a texel to the unit. The texture has red
/// stripes on grey. The steady light, in the second of two styles, is 47 at the least x and rises by 2 a unit.
World paneWorld(const Keys& keys, const std::string& textureName = "stripes") {
  World world;
  world.family = Family::GoldSrc;
  world.entities = {entityWith({{"classname", "worldspawn"}, {"zhlt_embedlightmap", "1"}}), entityWith(keys)};
  world.entities[1].set("model", "*1");

  Texture stripes{textureName, Rgb::Zero(), 32, 16, {}, std::string(768, '\x64'), false};
  for (int i = 0; i < 32 * 16; ++i) stripes.mips += i % 32 < 16 ? '\0' : '\xFF';
  overwrite<Colour>(stripes.palette, 765, {250, 0, 0});
  world.textures = {Texture{"unused"}, stripes};
  world.texinfos = {{},
                    {{{{{1, 0, 0}, 0}, {{0, 1, 0}, 0}}},
                     {{{{0.0625, 0, 0}, 0}, {{0, 0.0625, 0}, 0}}},
                     SurfaceFlags::None,
                     kPaneTexture}};
  world.vertices = {{-32, 16, 0}, {-32, 64, 0}, {48, 64, 0}, {48, 16, 0}};
  world.edges = {{0, 0}, {0, 1}, {1, 2}, {2, 3}, {3, 0}};
  world.surfaceEdges = {1, 2, 3, 4};

  Lighting& lighting = world.lighting(DynamicRange::Low);
  for (int index = 0; index < 2; ++index) {
    World::Face& face = world.faces.emplace_back();
    face.edges = {0, 4};
    face.texinfo = 1;
    face.luxelMin = {-2, 1};
    face.luxelSpan = {5, 3};
    world.models.emplace_back().faces = {index, 1};
    lighting.faces.push_back({{32, 0, kNoStyle, kNoStyle}, countOf(lighting.luxels)});
    lighting.luxels.insert(lighting.luxels.end(), 24, {{9, 9, 9}, 0});
    for (int i = 0; i < 24; ++i) {
      const auto level = static_cast<uint8_t>(47 + i % 6 * 32);
      lighting.luxels.push_back({{level, level, level}, 0});
    }
  }
  return world;
}

Diagnostics embed(World& world) {
  Runner runner(2);
  Diagnostics diagnostics;
  embedLightmaps(world, runner, diagnostics);
  return diagnostics;
}

const Texture& paneTexture(const World& world) {
  return world.textures[world.texinfos[world.faces[1].texinfo].texture];
}

/// The palette index that the engine draws at a point of the pane.
size_t indexAt(const World& world, const Vec3& point, int level = 0) {
  const Texture& texture = paneTexture(world);
  const auto pixel = [&](int axis, int size) {
    const double at = world.texinfos[world.faces[1].texinfo].texels[axis].at(point) / size;
    return static_cast<int>((at - std::floor(at)) * (size >> level));
  };
  int start = 0;
  for (int finer = 0; finer < level; ++finer) start += (texture.width >> finer) * (texture.height >> finer);
  return static_cast<uint8_t>(
      texture.mips.at(start + pixel(1, texture.height) * (texture.width >> level) + pixel(0, texture.width)));
}

int channelAt(const World& world, const Vec3& point, int channel, int level = 0) {
  return static_cast<uint8_t>(paneTexture(world).palette.at(3 * indexAt(world, point, level) + channel));
}

double inPaneLight(double colour, double x) {
  return std::min(255.0, colour * std::pow((47 + 2 * (x + 32)) / 188, 1.05));
}

}  // namespace

TEST_CASE("a studio model's strips and fans become triangles that face outward and keep their texture's place") {
  const Workshop shop;
  shop.write("models/square.mdl", squareModel().bytes);
  const StudioMesh mesh = loadSquare(shop, {{"body", "2"}});
  REQUIRE(mesh.triangles.size() == 4);
  Vec3f cornerSum = Vec3f::Zero();
  for (const auto& [corners, coordinates, texture] : mesh.triangles) {
    CHECK((corners[1] - corners[0]).cross(corners[2] - corners[0]).isApprox(Vec3f(0, 0, 64)));
    for (int i = 0; i < 3; ++i) {
      CHECK((coordinates[i] * 8 - corners[i].head<2>()).norm() < 1e-5);
      cornerSum += corners[i];
    }
  }
  CHECK((cornerSum / 12).isApprox(Vec3f(4, 4, 0)));
}

TEST_CASE("a studio model is posed and placed as its entity asks") {
  const Workshop shop;
  shop.write("models/square.mdl", squareModel().bytes);
  checkBounds(loadSquare(shop), {0, 0, 0}, {8, 8, 0});
  checkBounds(loadSquare(shop, {{"origin", "1 2 3"}, {"angles", "0 90 0"}}), {-7, 2, 3}, {1, 10, 3});
  checkBounds(loadSquare(shop, {{"angle", "180"}}), {-8, -8, 0}, {0, 0, 0});
  checkBounds(loadSquare(shop, {{"angles", "90 0 0"}}), {0, 0, 0}, {0, 8, 8});
  checkBounds(loadSquare(shop, {{"scale", "2"}, {"origin", "1 0 0"}}), {1, 0, 0}, {17, 16, 0});
  checkBounds(loadSquare(shop, {{"scale", "0"}}), {0, 0, 0}, {8, 8, 0});
  checkBounds(loadSquare(shop, {{"scale", "2"}, {"xform", "99 0 1"}, {"angles", "0 90 0"}}), {-8, 0, 0}, {0, 128, 0});
  checkBounds(loadSquare(shop, {{"body", "1"}}), {16, 0, 0}, {16, 8, 8});
  checkBounds(loadSquare(shop, {{"body", "3"}}), {0, 0, 0}, {16, 8, 8});
  checkBounds(loadSquare(shop, {{"body", "1"}, {"sequence", "1"}}), {-8, 16, 32}, {0, 16, 40});
  checkBounds(loadSquare(shop, {{"body", "-1"}, {"sequence", "7"}, {"skin", "7"}}), {0, 0, 0}, {8, 8, 0});

  CHECK(refusalOf(shop, {{"sequence", "2"}}).starts_with("models/square01.mdl"));
  ModelBytes sequences("IDSQ");
  sequences.addTracks(-10, 0);
  shop.write("models/square01.mdl", sequences.bytes);
  checkBounds(loadSquare(shop, {{"sequence", "2"}}), {0, 0, -5}, {8, 8, -5});
}

TEST_CASE("a studio model's skin chooses its textures, which may be in a file of their own") {
  const Workshop shop;
  const bool inOneFile = GENERATE(true, false);
  shop.write("models/square.mdl", squareModel(inOneFile).bytes);
  if (!inOneFile) {
    CHECK(refusalOf(shop).starts_with("models/squareT.mdl"));
    ModelBytes textures;
    textures.addTextures();
    shop.write("models/squaret.mdl", textures.bytes);
  }
  const auto textureOf = [&](const std::string& skin) {
    const StudioMesh mesh = loadSquare(shop, {{"skin", skin}});
    return mesh.textures.at(mesh.triangles.at(0).texture);
  };
  CHECK(textureOf("0").holes.empty());
  CHECK(textureOf("2").isAdditive);
  const StudioTexture masked = textureOf("1");
  CHECK_FALSE(masked.isAdditive);
  const auto isHole = [&](double s, double t) -> bool {
    return masked.holes.at(static_cast<int>(t * masked.height) * masked.width + static_cast<int>(s * masked.width));
  };
  CHECK(isHole(0.3, 0.2));
  CHECK(isHole(0.99, 0.7));
  CHECK_FALSE(isHole(0.3, 0.7));
}

TEST_CASE("a damaged studio model is refused by name, or still gives a sound mesh") {
  const Workshop shop;
  const std::string whole = squareModel().bytes;
  const auto isRefused = [&](const std::string& bytes) {
    shop.write("models/square.mdl", bytes);
    try {
      const StudioMesh mesh = loadSquare(shop, {{"body", "3"}, {"skin", "2"}, {"sequence", "1"}});
      for (const StudioMesh::Triangle& triangle : mesh.triangles) {
        REQUIRE(triangle.texture < countOf(mesh.textures));
        for (const Vec3f& corner : triangle.corners) REQUIRE(corner.allFinite());
      }
      return false;
    } catch (const MapError& error) {
      REQUIRE(error.diagnostic().message.starts_with("models/square"));
      return true;
    }
  };
  CHECK_FALSE(isRefused(whole));
  CHECK(isRefused("IDST\x30" + whole.substr(5)));
  for (size_t size = 0; size < whole.size(); size += 37) CHECK(isRefused(whole.substr(0, size)));
  for (size_t offset = 0; offset + 4 <= whole.size(); offset += 4) {
    for (const int32_t value : {-1, 0x7FFFFFFF}) {
      std::string bytes = whole;
      overwrite<int32_t>(bytes, offset, value);
      isRefused(bytes);
    }
  }
}

TEST_CASE("a studio model casts the shadow that its entity asks for") {
  Workshop shop("goldsrc");
  addLightTextures(shop);
  shop.write("models/square.mdl", squareModel().bytes);
  const auto mapWith = [](Keys keys, const std::string& className = "cycler_sprite") {
    keys.insert(keys.end(), {{"model", "models/square.mdl"}, {"scale", "16"}});
    const Keys sun{{"_light", "128"}, {"_diffuse_light", "0"}, {"pitch", "-90"}};
    return roomWith({{"light_environment", sun, kOverhead}, {className, keys, {0, 0, 64}}}, "sky");
  };
  const auto lightAt = [&](const Vec3& point, const MapText& map) { return byteAt(shop.build(map), {point}); };
  const Keys::value_type casts{"zhlt_studioshadow", "1"};
  const Keys::value_type masked{"skin", "1"};
  const Keys::value_type turned{"angles", "0 45 0"};
  const Vec3 underSolid(16, 32, 0);
  const Vec3 underHole(48, 32, 0);
  CHECK(lightAt(underSolid, mapWith({})) == 255);
  CHECK(lightAt(underSolid, mapWith({casts})) == 0);
  CHECK(lightAt(underSolid, mapWith({}, "env_static")) == 0);
  CHECK(lightAt(underSolid, mapWith({{"spawnflags", "4"}}, "env_static")) == 255);
  CHECK(lightAt(underSolid, mapWith({casts, masked})) == 0);
  CHECK(lightAt(underHole, mapWith({casts, masked})) == 255);
  CHECK(lightAt(underHole, mapWith({casts, masked, {"zhlt_shadowmode", "2"}})) == 0);
  CHECK(lightAt(underSolid, mapWith({casts, {"skin", "2"}})) == 255);
  CHECK(lightAt({64, 16, 0}, mapWith({casts, turned})) == 255);
  CHECK(lightAt({64, 16, 0}, mapWith({casts, turned, {"zhlt_shadowmode", "0"}})) == 0);

  std::filesystem::remove(shop.path("models/square.mdl"));
  CHECK(diagnosticOf(shop.attempt(mapWith({casts})), "missing-model").severity == Severity::Warning);
}

TEST_CASE("a palette keeps few colours exactly, and stays near to many") {
  const std::vector<Colour> few{{0, 0, 0}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {255, 7, 3}};
  const std::vector<Colour> kept = choosePalette(few, 256);
  CHECK(kept.size() == 3);
  for (const Colour& colour : few) CHECK(kept[nearestColour(kept, colour)] == colour);

  std::vector<Colour> ramps;
  ramps.reserve(size_t{256} * 256);
  for (int i = 0; i < 256 * 256; ++i)
    ramps.push_back({static_cast<uint8_t>(i % 256), 9, static_cast<uint8_t>(i / 256)});
  const std::vector<Colour> reduced = choosePalette(ramps, 256);
  CHECK(reduced.size() == 256);
  int worst = 0;
  for (const Colour& colour : ramps) {
    const Colour& nearest = reduced[nearestColour(reduced, colour)];
    for (int channel = 0; channel < 3; ++channel) worst = std::max(worst, std::abs(nearest[channel] - colour[channel]));
  }
  CHECK(worst <= 8);
}

TEST_CASE("zhlt_embedlightmap multiplies the steady light into a texture of the face's own") {
  const int resolution = GENERATE(1, 2, 8);
  CAPTURE(resolution);
  World world = paneWorld({{"zhlt_embedlightmap", "1"}, {"zhlt_embedlightmapresolution", std::to_string(resolution)}});
  CHECK(embed(world).all().empty());
  CHECK(world.faces[0].texinfo == 1);

  const Texture& texture = paneTexture(world);
  CHECK(texture.name.starts_with("__rad00001"));
  CHECK(texture.name.size() == 15);
  CHECK(texture.isEmbedded);
  CHECK(texture.width == 128 / resolution);
  CHECK(texture.height == std::max(16, 64 / resolution));
  CHECK(countOf(texture.mips) == texture.width * texture.height / 64 * 85);
  for (const double x : {-24, -8, 8, 24, 40}) {
    CAPTURE(x);
    const bool isRed = x == -8 || x == 24;
    CHECK(channelAt(world, {x, 17, 0}, 0) == Approx(inPaneLight(isRed ? 250 : 100, x)).margin(2));
    CHECK(channelAt(world, {x, 63, 0}, 1) == Approx(inPaneLight(isRed ? 0 : 100, x)).margin(2));
  }
  if (resolution == 1) CHECK(channelAt(world, {12, 40, 0}, 1, 3) == Approx(inPaneLight(100, 12)).margin(2));
}

TEST_CASE("a face with a coarser embedded texture has the lightmap that the engine expects") {
  World world = paneWorld({{"zhlt_embedlightmap", "1"}, {"zhlt_embedlightmapresolution", "2"}});
  embed(world);
  // The face now spans -15.5 to 24.5 and 8.5 to 32.5.
  CHECK(world.faces[1].luxelMin == std::array{-1, 0});
  CHECK(world.faces[1].luxelSpan == std::array{3, 3});
  const Lighting& lighting = world.lighting(DynamicRange::Low);
  const int first = lighting.faces[1].firstLuxel;
  REQUIRE(first + 32 == countOf(lighting.luxels));
  CHECK(lighting.luxels[first + 15].mantissas[0] == 9);
  CHECK(lighting.luxels[first + 16 + 1].mantissas[0] == 47 + 2 * 31);
}

TEST_CASE("an embedded lightmap keeps a cut-out's holes, and its name changes with its picture") {
  World world = paneWorld({{"zhlt_embedlightmap", "1"}}, "{fence");
  World darker = world;
  darker.lighting(DynamicRange::Low).faces[1] = {};
  embed(world);
  embed(darker);
  CHECK(paneTexture(world).name.starts_with("{_rad00001"));
  for (const int level : {0, 3}) {
    CHECK(indexAt(world, {24, 40, 0}, level) == 255);
    CHECK(indexAt(world, {8, 40, 0}, level) != 255);
  }
  CHECK(channelAt(darker, {8, 40, 0}, 0) == 0);
  CHECK(paneTexture(darker).name != paneTexture(world).name);
}

TEST_CASE("removing embedded lightmaps gives back the world that they were made from") {
  const World lit = paneWorld({{"zhlt_embedlightmap", "1"}, {"zhlt_embedlightmapresolution", GENERATE("", "4")}});
  World world = lit;
  embed(world);
  const Texture first = paneTexture(world);
  removeEmbeddedLightmaps(world);
  CHECK(world.textures.size() == lit.textures.size());
  CHECK(world.texinfos == lit.texinfos);
  CHECK(world.faces[1].texinfo == lit.faces[1].texinfo);
  CHECK(world.faces[1].luxelMin == lit.faces[1].luxelMin);
  CHECK(world.faces[1].luxelSpan == lit.faces[1].luxelSpan);

  world.lightings = lit.lightings;
  embed(world);
  CHECK(paneTexture(world).name == first.name);
  CHECK((paneTexture(world).mips + paneTexture(world).palette == first.mips + first.palette));
}

TEST_CASE("no light is embedded without the key, a picture or a possible resolution") {
  World world = paneWorld({{"zhlt_embedlightmap", "0"}});
  CHECK(embed(world).all().empty());

  world.entities[1].set("zhlt_embedlightmap", "1");
  world.entities[1].set("zhlt_embedlightmapresolution", "3");
  CHECK(embed(world).hasErrors());

  world.entities[1].erase("zhlt_embedlightmapresolution");
  world.textures[kPaneTexture].mips.clear();
  CHECK(embed(world).all().at(0).message.find("stripes") != std::string::npos);
  CHECK(world.texinfos.size() == 2);
}

}  // namespace mapc::test
