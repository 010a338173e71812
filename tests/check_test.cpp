#include "inspect/check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "catch.h"
#include "lumps/bsp.h"
#include "lumps/pakfile.h"
#include "lumps/prop_lumps.h"
#include "support/bytes.h"
#include "support/files.h"
#include "workshop.h"

namespace mapc::test {
namespace {

/// What `mapc check` must say of a world after a change.
struct Damage {
  const char* fault;
  void (*apply)(World& w);
};

#define DAMAGE(fault, ...)               \
  Damage {                               \
    fault, [](World& w) { __VA_ARGS__; } \
  }

/// A hill on the top of a box.
void addHill(MapText& map, const Vec3& corner, int power) {
  const int side = sideOfPower(power);
  std::string normals;
  std::string distances;
  for (int row = 0; row < side; ++row) {
    std::vector<int> heights(side);
    for (int column = 0; column < side; ++column)
      heights[column] = row * (side - 1 - row) * column * (side - 1 - column) % 13;
    normals += fmt::format("row{} \"{}\"\n", row, fmt::join(std::vector<std::string>(side, "0 0 1"), " "));
    distances += fmt::format("row{} \"{}\"\n", row, fmt::join(heights, " "));
  }
  std::string text = map.textOf(Solid::box(corner, corner + Vec3(64, 64, 16)));
  text.insert(text.rfind("\t\t}"),
              fmt::format("dispinfo {{ power {} startposition \"[{} {} 16]\" normals {{ {} }} distances {{ {} }} }}\n",
                          power, corner.x(), corner.y(), normals, distances));
  map.addRawToWorld(text);
}

/// What every family has: sky, water, a turned block of detail, a brush entity and lights.
MapText furnishedMap(const std::string& sky, const std::string& water) {
  MapText map;
  std::vector<Solid> walls = roomAround({-256, -256, 0}, {256, 256, 256});
  walls.back().material = sky;
  map.add(walls);
  map.add(Solid::box({-256, -256, 0}, {-128, -128, 48}, water));
  map.addBrushEntity("func_detail",
                     {Solid::box({-20, -20, -20}, {20, 20, 20})
                          .moved(Eigen::Translation3d(-128, 128, 100) * Eigen::Isometry3d(rotationOf({20, 30, 40})))});
  map.addBrushEntity("func_wall", {Solid::box({-64, 200, 0}, {-32, 232, 32})});
  map.addEntity("info_player_start", {-64, 0, 64});
  for (const char* name : {"one", "two"})
    map.addEntity("light", {-64, 64, 200}, {{"targetname", name}, {"_light", "255 255 255 200"}});
  return map;
}

World sourceWorld() {
  MapText map = furnishedMap("tools/toolsskybox", "water");
  map.add({Solid::box({0, -256, 0}, {16, -32, 256}), Solid::box({0, 32, 0}, {16, 256, 256}, "shiny")});
  map.addBrushEntity("func_areaportal", {Solid::box({0, -32, 0}, {16, 32, 256}, "tools/toolsareaportal")});
  map.addBrushEntity("func_occluder", {Solid::box({200, 100, 0}, {216, 200, 64}, "tools/toolsoccluder")});
  addHill(map, {64, -200, 0}, 3);
  addHill(map, {128, -200, 0}, 2);
  map.addEntity("light_environment", {64, 0, 128}, {{"_light", "255 255 255 100"}, {"pitch", "-60"}});
  map.addEntity("env_cubemap", {64, 64, 64});
  map.addEntity("prop_static", {64, 128, 0}, {{"model", "models/absent.mdl"}});
  map.addEntity("info_overlay", {64, 0, 0},
                {{"material", "grey"},
                 {"sides", "30"},
                 {"targetname", "mark"},
                 {"BasisOrigin", "64 0 0"},
                 {"BasisU", "1 0 0"},
                 {"BasisV", "0 1 0"},
                 {"BasisNormal", "0 0 1"},
                 {"uv0", "-8 -8 0"},
                 {"uv1", "-8 8 0"},
                 {"uv2", "8 8 0"},
                 {"uv3", "8 -8 0"}});
  Workshop shop;
  shop.addMaterial("shiny", 0.5, "$envmap env_cubemap");
  shop.options.quality = Quality::Fast;
  return shop.build(map);
}

Entity& entity(World& w, const char* name) { return *std::ranges::find(w.entities, name, &Entity::className); }

World::Leaf& leafAt(World& w, double x, double y, double z) {
  return w.leaves[w.treeOf(w.models[0]).leafAt({x, y, z})];
}
World::Leaf& dryLeaf(World& w) { return leafAt(w, -64, 0, 200); }
World::Leaf& wetLeaf(World& w) { return leafAt(w, -200, -200, 20); }
int floorIndex(World& w) { return facesAt(w, {-61, 3, 0}, Vec3::UnitZ()).at(0); }
World::Face& floorFace(World& w) { return w.faces[floorIndex(w)]; }
FaceLight& floorLight(World& w) { return w.lightings[0].faces[floorIndex(w)]; }
std::span<int> floorEdges(World& w) {
  return std::span(w.surfaceEdges).subspan(floorFace(w).edges.first, floorFace(w).edges.count);
}
World::Brush& slopedBrush(World& w) {
  return *std::ranges::max_element(w.brushes, {}, [](auto& b) { return b.sides.count; });
}
Displacement::EdgeNeighbour& neighbour(World& w) {
  return (*std::ranges::min_element(w.displacements[0].edges, {}, [](auto& edge) { return edge[0].index; }))[0];
}

/// The bytes of the first displacement's hull, whose counts are 4 to 8.
char& hullByte(World& w, size_t at) { return w.displacementHulls[2 + 2 * w.displacements.size() + at]; }

void repack(World& w, const std::string& without, const std::string& name = "", const std::string& bytes = "") {
  std::map<std::string, std::string> files = readPakfile(w.pakfile);
  std::erase_if(files, [&](const auto& file) { return file.first.find(without) != std::string::npos; });
  if (!name.empty()) files[name] = bytes;
  w.pakfile = writePakfile(files);
}

void setProp(World& w, std::vector<int> leaves, uint32_t flags = StaticProp::kNoLightmap) {
  writeStaticProps(w, std::array{StaticProp{.model = "a.mdl", .leaves = std::move(leaves), .flags = flags}}, 10);
}

void setDetails(World& w, int firstLeaf, int secondLeaf) {
  std::array<DetailProp, 2> props;
  props[0].leaf = firstLeaf;
  props[1].leaf = secondLeaf;
  writeDetailProps(w, props);
}

constexpr std::array kCommonDamages {
  DAMAGE("must be worldspawn", std::swap(w.entities[0], w.entities[1])),
      DAMAGE("no class", w.entities.back().erase("classname")),
      DAMAGE("longer than the engine reads", w.entities[0].set("message", std::string(1024, 'x'))),
      DAMAGE("model does not exist", entity(w, "func_wall").set("model", "*9")),
      DAMAGE("unit length", w.planes[0].normal *= 2),
      DAMAGE("along an axis", w.planes[0].type = w.planes[1].type = (w.planes[0].type + 1) % 3),
      DAMAGE("type is unknown", w.planes[0].type = 6),
      DAMAGE("not on the node", w.nodes[0].faces = {floorIndex(w), 1};
             w.nodes[0].plane = w.faces[facesAt(w, {-256, 3, 99}, {1, 0, 0})[0]].plane & ~1),
      DAMAGE("node's box", for (auto& node
                                : w.nodes) node.box = {}),
      DAMAGE("sticks out of its box", w.models[1].max.z() -= 8),
      DAMAGE("do not follow the last model's", --w.models[1].faces.first),
      DAMAGE("fewer than three edges", floorFace(w).edges.count = 2),
      DAMAGE("more edges", floorFace(w).edges = {0, 65}; w.cornerNormals.clear()),
      DAMAGE("edge 0", floorEdges(w)[0] = 0), DAMAGE("do not join", floorEdges(w)[0] *= -1),
      DAMAGE("off its plane", w.vertices[w.startOf(floorEdges(w)[0])].z() += 2),
      DAMAGE("clockwise", floorFace(w).plane ^= 1),
      DAMAGE("outside the engine's coordinates",
             w.vertices[w.startOf(w.surfaceEdges[w.faces.back().edges.first])].x() = 33000;
             w.lightings = {}),
      DAMAGE("corner on its edge", auto e = floorEdges(w);
             w.vertices[w.startOf(w.surfaceEdges[w.faces[facesAt(w, {256, 3, 199}, {-1, 0, 0})[0]].edges.first])] =
                 (w.vertices[w.startOf(e[0])] + w.vertices[w.startOf(e[1])]) / 2;
             w.lightings = {}),
      DAMAGE("does not list it", for (auto& leaf
                                      : w.leaves) leaf.faces.count = 0),
      DAMAGE("exactly the one node", for (auto& node
                                          : w.nodes) node.faces.count = 0),
      DAMAGE("see itself", clearBit(w.visibility.pvs[dryLeaf(w).cluster], dryLeaf(w).cluster)),
      DAMAGE("styles, but no lightmap", floorLight(w).firstLuxel = -1),
      DAMAGE("past the engine's 64", floorLight(w).styles[0] = 64),
      DAMAGE("style twice", floorLight(w).styles[1] = floorLight(w).styles[0]),
};

constexpr std::array kQuakeDamages {
  DAMAGE("multiple of 16", w.textures[0] = flatTexture("odd", 0, 24)),
      DAMAGE("frame before it", w.textures[0].name = "+1flame"), DAMAGE("no frame", w.textures[0].name = "+xflame"),
      DAMAGE("larger than the engine takes", for (auto& each
                                                  : w.texinfos) each.texels[0]
                                                 .direction = {4, 4, 4};
             w.lightings = {}),
      DAMAGE("16 bits", for (auto& each
                             : w.texinfos) each.texels[0]
                            .offset += 65536),
      DAMAGE("below itself", w.clipNodes[1].children[0] = w.clipNodes[1].children[1] = {1}),
      DAMAGE("before its first", w.clipNodes[w.models[0].hulls[1].code].children[0] = {0}),
      DAMAGE("contents are unknown", w.clipNodes[0].children[0] = {-16}),
      DAMAGE("start at clip node 0", std::swap(w.models[0].hulls[0], w.models[0].hulls[1])),
};

constexpr std::array kSourceDamages {
  DAMAGE("props once each", w.gameLumps.pop_back()), DAMAGE("record for each face", w.faceSideIds.pop_back()),
      DAMAGE("record for each leaf", w.waterDistances.pop_back()),
      DAMAGE("record for each overlay", w.overlayFades.emplace_back()),
      DAMAGE("face's brush", w.version = 21; w.otherLumps[23].bytes.assign(4 * w.faces.size(), '\1');
             overwrite<uint32_t>(w.otherLumps[23].bytes, 0, 999 << 16 | 1)),
      DAMAGE("only the compiler", w.entities.back().set("classname", "prop_static")),
      DAMAGE("hammerid", w.entities.back().set("id", "7")),
      DAMAGE("next in order", w.entities.back().set("model", "*1")),
      DAMAGE("no switchable style", entity(w, "light").erase("style")),
      DAMAGE("another name", entity(w, "light").set("style", "33")),
      DAMAGE("world_mins", w.entities[0].erase("world_maxs")),
      DAMAGE("whole numbers", w.entities[0].set("world_mins", "0 0 0.5")),
      DAMAGE("occludernumber", entity(w, "func_occluder").set("occludernumber", "1")),
      DAMAGE("occluder has a model", entity(w, "func_occluder").set("model", "*1")),
      DAMAGE("overlay does not exist", entity(w, "info_overlay_accessor").set("OverlayID", "1")),

      DAMAGE("not its opposite", w.planes[1].dist += 1), DAMAGE("odd one", w.nodes[0].plane |= 1),
      DAMAGE("area is not 0", w.nodes[0].area = 1),
      DAMAGE("another node's too", w.nodes.back().children = {TreeRef::toLeaf(1), TreeRef::toLeaf(2)}),
      DAMAGE("solid placeholder", w.leaves[0].contents = Contents::Empty),
      DAMAGE("in one run", w.nodes[0].children[0] = TreeRef::toLeaf(countOf(w.leaves) - 1)),
      DAMAGE("root is not node 0", std::swap(w.models[0].root, w.models[1].root)),
      DAMAGE("no node", w.models[1].root = TreeRef::toLeaf(1)),
      DAMAGE("detail brush", dryLeaf(w).contents |= Contents::Detail),
      DAMAGE("area does not exist", dryLeaf(w).area = 9), DAMAGE("not in the world", w.leaves.back().cluster = 0),
      DAMAGE("solid, but has", leafAt(w, 0, 0, -8).area = 1), DAMAGE("in no cluster", dryLeaf(w).cluster = kNoCluster),
      DAMAGE("in no area", dryLeaf(w).area = 0), DAMAGE("though the map leaks", w.areas.resize(1)),

      DAMAGE("side is not that of its plane", floorFace(w).backOfPlane ^= true),
      DAMAGE("nodraw", w.texinfos[floorFace(w).texinfo].flags |= SurfaceFlags::NoDraw),
      DAMAGE("original face", floorFace(w).originalFace = 9999),
      DAMAGE("triangles that fill it", w.primitives.emplace_back();
             floorFace(w).primitives = {countOf(w.primitives) - 1, 1}),
      DAMAGE("corner that it lacks", w.primitiveIndices.assign(999, 99); w.primitives.assign(99, {0, {0, 3}, {}});
             floorFace(w).primitives = {0, 1}),
      DAMAGE("beside a T-junction", auto e = floorEdges(w);
             w.vertices[w.startOf(e[1])] = (w.vertices[w.startOf(e[0])] + w.vertices[w.startOf(e[2])]) / 2),
      DAMAGE("the order is not", floorFace(w).onNode = false; w.faces[0].onNode = true),
      DAMAGE("in a leaf's list", w.leafFaces[0] = w.displacements[0].face),
      DAMAGE("one for each corner", w.cornerNormals.push_back(0)), DAMAGE("normal 0", w.normals[0] *= 2),

      DAMAGE("too few", w.brushes[0].sides.count = 5),
      DAMAGE("first sides", std::swap(w.brushSides[0], w.brushSides[1])),
      DAMAGE("displacement is not 0", w.brushSides[0].displacement = -1), DAMAGE("thin", w.brushSides[0].thin = true),
      DAMAGE("bevel cuts", w.brushSides[slopedBrush(w).sides.end() - 1].plane ^= 1),
      DAMAGE("lacks a bevel", slopedBrush(w).sides.count = 12),
      DAMAGE("lists no brush", for (auto& leaf
                                    : w.leaves) leaf.brushes.count = 0),

      DAMAGE("does not hear", clearBit(w.visibility.pas[0], 0)),
      DAMAGE("no leaf is in",
             w.visibility.pvs = w.visibility.pas = BitMatrix(w.clusterCount() + 1, w.clusterCount() + 1)),
      DAMAGE("unknown flag", dryLeaf(w).flags |= 8), DAMAGE("sees sky", dryLeaf(w).flags = 0),
      DAMAGE("no sun", entity(w, "light_environment").set("classname", "info_null"); dryLeaf(w).flags = 0),
      DAMAGE("sees water", dryLeaf(w).contents = Contents::Empty),

      DAMAGE("least that covers", ++floorFace(w).luxelMin[0]),
      DAMAGE("larger than the engine takes", floorFace(w).luxelSpan = {34, 0}),
      DAMAGE("sky or unlit", w.texinfos[floorFace(w).texinfo].flags |= SurfaceFlags::NoLight),
      DAMAGE("first style", floorLight(w).styles[0] = 1), DAMAGE("colours before them", --floorLight(w).firstLuxel),
      DAMAGE("ambient index", w.lightings[0].leafAmbient.pop_back()),
      DAMAGE("more than 16", w.lightings[0].leafAmbient[1].count = 17),
      DAMAGE("samples do not exist", w.lightings[0].leafAmbient[1] = {60000, 1}),
      DAMAGE("borrows ambient", w.lightings[0].leafAmbient[1] = {60000, 0}),
      DAMAGE("nor borrows", for (Range& samples
                                 : w.lightings[0].leafAmbient) samples = {}),
      DAMAGE("worldlight 0: its type", w.lightings[0].lights[0].kind = static_cast<Light::Kind>(6)),
      DAMAGE("cluster does not exist", w.lightings[0].lights[0].cluster = 999),
      DAMAGE("name is longer", w.textures[0].name.assign(128, 'x')),

      DAMAGE("area 0", w.areas[0].portals = {1, 1}), DAMAGE("areaportal 0", w.areaPortals[0].key = 1),
      DAMAGE("portalnumber", entity(w, "func_areaportal").erase("portalnumber")),
      DAMAGE("face into its own area", w.areaPortals[1].plane ^= 1),
      DAMAGE("areaportal 1: a corner is off", for (Vec3f& corner
                                                   : w.areaPortalVertices) corner.x() += 2),
      DAMAGE("fewer than three corners", w.areaPortals[1].vertices.count = 2),
      DAMAGE("another area", w.areaPortals[1].otherArea = 1), DAMAGE("list it once", w.areas[2].portals.count = 0),
      DAMAGE("areaportal's brush", w.brushes[w.leafBrushes[0]].contents = Contents::AreaPortal),
      DAMAGE("occluder 0: its area", w.occluders[0].area = 9), DAMAGE("outside its box", w.occluders[0].max.z() -= 8),
      DAMAGE("polygon's plane", w.occluders[0].polygons[0].vertices = w.occluders[0].polygons[1].vertices),

      DAMAGE("dry, but", dryLeaf(w).water = 0), DAMAGE("no record of it", wetLeaf(w).water = -1),
      DAMAGE("above its water", w.waters[0].surface = w.waters[0].bottom = -8),
      DAMAGE("bottom is above", w.waters[0].bottom = 99), DAMAGE("fog volume", floorFace(w).fogVolume = 1),
      DAMAGE("water_lod_control", entity(w, "water_lod_control").set("classname", "info_null")),

      DAMAGE("names another face", floorFace(w).displacement = 0), DAMAGE("top bit", w.displacements[0].flags = 0),
      DAMAGE("follow the last one's", --w.displacements[1].firstTag),
      DAMAGE("alpha", w.displacementVertices[3].alpha = 300),
      DAMAGE("multiblends", w.displacements[0].flags |= Displacement::kHasMultiblend),
      DAMAGE("orientation or span", neighbour(w).orientation = 4),
      DAMAGE("in turn", neighbour(w).index = Displacement::kNoNeighbour),
      DAMAGE("along the edge", neighbour(w).span = Displacement::Span::LowerHalf),
      DAMAGE("opens a crack", w.displacements[0].allowed.fill(~0U)),
      DAMAGE("corners is not allowed", w.displacements[0].allowed[0] &= ~1U),
      DAMAGE("meet the corner", w.displacements[0].corners.fill({{1}, 1})),
      DAMAGE("none of its triangles", w.displacementLuxels[0] = static_cast<char>(200)),
      DAMAGE("displacement 1: the data ends", w.displacementLuxels.pop_back()),
      DAMAGE("fall through terrain", w.displacementHulls.clear()),
      DAMAGE("one for each displacement", ++w.displacementHulls[0]),
      DAMAGE("bytes follow the last", w.displacementHulls += "1234"),
      DAMAGE("virtualterrain", w.physics[w.physics.find("virtualterrain")] = 'x'),
      DAMAGE("closed solid", --hullByte(w, 6)), DAMAGE("none of its own", hullByte(w, 5) = 0),
      DAMAGE("vertex of its hull", hullByte(w, 8) = 99),
      DAMAGE("do not join", std::swap(hullByte(w, 9), hullByte(w, 10))),
      DAMAGE("pierce triangle of its hull", hullByte(w, 12) = static_cast<char>(250)),
      DAMAGE("leaves vertices outside", for (int k = 0; k < 81; ++k) w.displacementVertices[k].distance *= -1),

      DAMAGE("id is not its number", w.overlays[0].id = 1), DAMAGE("has its id", w.waterOverlays = w.overlays),
      DAMAGE("overlay 0: its normal", w.overlays[0].normal.setZero()),
      DAMAGE("U axis", w.overlays[0].corners[0].z() = 0), DAMAGE("mirrored", w.overlays[0].corners[3].z() = 2),
      DAMAGE("too many faces", w.overlays[0].faces.resize(64)),
      DAMAGE("kind that overlays have", w.overlays[0].texinfo = floorFace(w).texinfo),

      DAMAGE("not a zip", w.pakfile = "nothing"), DAMAGE("is damaged", w.pakfile[w.pakfile.find("VTF") + 99] ^= 1),
      DAMAGE("comment", w.pakfile[w.pakfile.rfind("XZP")] = 'x'), DAMAGE("lower case", repack(w, "?", "Sound\\a.wav")),
      DAMAGE("no default cubemap", repack(w, "cubemapdefault")),
      DAMAGE("not a cubemap", repack(w, "?", "materials/maps/level/cubemapdefault.vtf", std::string(99, 0))),
      DAMAGE("texture is not packed", repack(w, "c64_64_64.")), DAMAGE("own copy of another", repack(w, "shiny")),

      DAMAGE("in no leaf", setProp(w, {})), DAMAGE("one of its leaves", setProp(w, {0})),
      DAMAGE("having a lightmap", setProp(w, {1}, 0)), DAMAGE("no known layout", w.gameLumps[0].bytes += "1234"),
      DAMAGE("prop that does not exist", repack(w, "?", "sp_hdr_1.vhv")),
      DAMAGE("vertex size", repack(w, "?", "sp_0.vhv", std::string(512, 0))),
      DAMAGE("its leaf is not", setDetails(w, 1, 9999)), DAMAGE("order of the leaves", setDetails(w, 2, 1)),

      DAMAGE("fall through the world", w.physics.clear()),
      DAMAGE("model 2: it has no physics", w.models.push_back(w.models[1])),
};

void checkFound(const std::string& bsp, const std::string& fault, const Target* target = nullptr) {
  CAPTURE(fault);
  const std::string faults = fmt::to_string(fmt::join(faultsOf(bsp, target), "\n"));
  CAPTURE(faults);
  CHECK(faults.find(fault) != std::string::npos);
}

void checkAllFound(const World& sound, std::span<const Damage> damages) {
  REQUIRE(faultsOf(writeBsp(sound)).empty());
  for (const Damage& damage : damages) {
    CAPTURE(damage.fault);
    World world = sound;
    damage.apply(world);
    CHECK_NOTHROW(checkFound(writeBsp(world), damage.fault));
  }
}

/// The file with `change` added to one of its 32-bit numbers.
std::string nudged(std::string bsp, size_t at, int change) {
  overwrite<int32_t>(bsp, at, ByteReader(bsp, static_cast<int64_t>(at)).read<int32_t>() + change);
  return bsp;
}

size_t numberAt(const std::string& bsp, int at) { return ByteReader(bsp, at).read<uint32_t>(); }

}  // namespace

TEST_CASE("check finds each kind of damage to a Source map") {
  World world = sourceWorld();
  checkAllFound(world, kCommonDamages);
  checkAllFound(world, kSourceDamages);

  const std::string bsp = writeBsp(world);
  const auto entry = [](int lump) { return 8 + 16 * lump; };
  checkFound(nudged(bsp, entry(47), 2), "lump 47: it does not start on a multiple of four");
  checkFound(nudged(bsp, entry(47), -4), "overlaps");
  checkFound(nudged(bsp + "1234", entry(59), countOf(bsp) - static_cast<int>(numberAt(bsp, entry(59)))),
             "pakfile is not last");
  checkFound(nudged(bsp, entry(7) + 8, -1), "lump 7: its version");
  checkFound(nudged(bsp, entry(0) + 4, -1), "a NUL");
  checkFound(nudged(bsp, numberAt(bsp, entry(35)) + 12, -8), "game lump lies outside");

  checkFound(bsp, "not this game's", findTarget("portal2"));
  world.entities.back().set("OnUser1",
                            "a\x1b"
                            "b");
  setProp(world, {1});
  world.isCompressed = true;
  const std::string compressed = writeBsp(world);
  CHECK(faultsOf(compressed, findTarget("tf2")).empty());
  for (const char* fault : {"compressed lumps", "read LZMA", "commas", "version is newer"})
    checkFound(compressed, fault, findTarget("hl2"));
}

TEST_CASE("check finds each kind of damage to a Quake or GoldSrc map") {
  const std::string target = GENERATE("quake", "goldsrc");
  const std::string water = target == "quake" ? "*water" : "!water";
  Workshop shop(target);
  shop.addTextures({"sky", water});
  shop.options.quality = Quality::Fast;
  World world = shop.build(furnishedMap("sky", water));
  world.brushPrints.clear();
  checkAllFound(world, kCommonDamages);
  checkAllFound(world, kQuakeDamages);

  const std::string bsp = writeBsp(world);
  const size_t leaves = numberAt(bsp, 4 + 8 * 10);
  checkFound(nudged(bsp, leaves, 1), "leaf 0: it is not solid");
  checkFound(nudged(bsp, leaves + 28, 16), "leaf 1: its contents are unknown");
  checkFound(nudged(bsp, numberAt(bsp, 4 + 8 * 14) + 52, -1), "count of leaves");
}

TEST_CASE("a fault names its first record and its place, and counts the others") {
  World world = Workshop().build(plainRoom());
  for (World::Node& node : world.nodes) node.area = 1;
  world.nodes[0].box = {{-300, -300, -20}, {320, 340, 280}};
  CHECK(faultsOf(writeBsp(world)) ==
        std::vector{fmt::format("error: node 0: its area is not 0; {} more like it (at 10 20 130) [check-tree]",
                                world.nodes.size() - 1)});
}

// Hidden unless asked for by its tag: it needs maps that are not part of the project.
TEST_CASE("check finds no error in other compilers' BSPs", "[.corpus]") {
  const char* folder = std::getenv("MAPC_CORPUS");  // NOLINT(concurrency-mt-unsafe)
  REQUIRE(folder != nullptr);
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
    if (file.path().extension() != ".bsp") continue;
    CAPTURE(file.path());
    for (const std::string& fault : faultsOf(readFile(file))) CHECK(fault.substr(0, 8) == "warning:");
  }
}

}  // namespace mapc::test
