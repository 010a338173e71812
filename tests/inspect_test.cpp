#include <nlohmann/json.hpp>

#include "catch.h"
#include "classic_flow.h"
#include "command.h"
#include "crate.h"
#include "inspect/diff.h"
#include "inspect/drawn_faces.h"
#include "inspect/render.h"
#include "lumps/bsp.h"
#include "lumps/prop_lumps.h"
#include "pipeline/light_stage.h"
#include "pipeline/opened_map.h"
#include "pipeline/vis_stage.h"
#include "pvs/sight_chain.h"
#include "source_light.h"
#include "support/printable.h"

namespace mapc::test {
namespace {

std::vector<LuxelAccount> accountsAt(const Workshop& shop, const std::vector<Vec3>& points,
                                     DynamicRange range = DynamicRange::Low) {
  BuildOptions options = shop.options;
  options.source = options.output;
  options.redo.light = true;
  OpenedMap map(options, 2);
  return explainLight(map.world, range, points, true, map.job);
}

Rgb lightBy(const StyleAccount& style, LightCause cause) {
  Rgb sum = Rgb::Zero();
  for (const LightShare& share : style.shares) sum += share.cause == cause ? share.light : Rgb::Zero();
  return sum;
}

/// A red lamp in the open, and a green one behind a pillar, as seen from the middle of the floor.
MapText twoLamps(const std::string& name = "red") {
  MapText map = plainRoom();
  map.addEntity("light", {0, 0, 100}, {{"_light", "255 0 0 255"}, {"_quadratic_attn", "1"}, {"message", name}});
  map.addEntity("light", {200, 0, 40}, {{"_light", "0 255 0 255"}, {"_quadratic_attn", "1"}});
  map.add(Solid::box({96, -64, 0}, {128, 64, 200}));
  return map;
}

/// Three corridors side by side, each joined to the next at alternate ends.
MapText switchback() {
  MapText map = plainRoom();
  map.add(Solid::box({-256, -96, 0}, {192, -64, 256}));
  map.add(Solid::box({-192, 64, 0}, {256, 96, 256}));
  return map;
}

bool says(const Workshop& shop, const std::string& words) {
  return shop.read("output.txt").find(words) != std::string::npos;
}

std::array<int, 3> pixelOf(const Image& image, size_t x, size_t y) {
  const uint8_t* rgb = &image.rgb[3 * (y * image.width + x)];
  return {rgb[0], rgb[1], rgb[2]};
}

}  // namespace

TEST_CASE("inspect: the shares of a luxel add up to it, in every family, style and quality") {
  const std::string target = GENERATE("hl2", "quake", "goldsrc");
  const Quality quality = GENERATE(Quality::Fast, Quality::Normal);
  CAPTURE(target, quality);
  Workshop shop = target == "hl2" ? Workshop() : Workshop(target);
  shop.options.quality = quality;
  shop.options.bounces = 2;
  shop.options.light.occlusion.emplace(LightOptions::Occlusion{});
  if (target == "hl2") shop.options.ranges = {DynamicRange::Low, DynamicRange::High};
  Random random(7);
  const Bounds room(Vec3(-256, -256, 0), Vec3(256, 256, 256));
  MapText map = plainRoom();
  map.addBrushEntity("func_detail", randomPile(random, 4, {Vec3(-100, -100, 0), Vec3(200, 200, 100)}));
  if (target == "quake") map.setWorldKeys({{"_minlight", "20"}});
  for (int lamp = 0; lamp < 6; ++lamp) {
    const std::string colour =
        target == "quake" ? (lamp == 5 ? "-150" : "300") : fmt::format("255 {} 90 100", 50 * lamp);
    map.addEntity("light", random.within({Vec3(-240, -240, 200), Vec3(240, 240, 250)}),
                  {{target == "quake" ? "light" : "_light", colour},
                   {"_lightHDR", "90 90 255 300"},
                   {"style", lamp < 2 ? "2" : "0"}});
  }
  shop.build(map);

  std::vector<Vec3> points(200);
  std::ranges::generate(points, [&] { return random.within(room); });
  std::set<LightCause> causes;
  float worst = 0;
  for (const LuxelAccount& account :
       accountsAt(shop, points, target == "hl2" ? DynamicRange::High : DynamicRange::Low)) {
    for (const StyleAccount& style : account.styles) {
      worst = std::max(worst, style.error());
      for (const LightShare& share : style.shares) causes.insert(share.cause);
    }
  }
  CHECK(worst < 0.002);
  CHECK((causes.contains(LightCause::Lamp) && causes.contains(LightCause::Bounce)));
  CHECK(causes.contains(LightCause::Darkness) == (target == "quake"));
  CHECK(causes.contains(LightCause::Minimum) == (target == "quake"));
}

TEST_CASE("inspect: explain gives a lamp its own share, names a blocker, and hides no difference") {
  Workshop shop;
  World world = shop.build(twoLamps());
  const LuxelAccount account = accountsAt(shop, {{0, 0, 4}}).front();
  const StyleAccount& steady = account.styles.front();
  CHECK(account.place == Vec3f(0, 0, 1));
  // The lamp gives 255 at 100 units, and the sample is 99 from it.
  CHECK(lightBy(steady, LightCause::Lamp)[0] == Approx(255 / (0.99 * 0.99)).epsilon(0.01));
  CHECK(lightBy(steady, LightCause::Lamp)[1] == 0);
  CHECK(lightBy(steady, LightCause::Bounce)[1] > 1);
  CHECK(world.entities[steady.shares.front().subject].value("message") == "red");
  REQUIRE(account.missed.size() == 1);
  CHECK(account.missed[0].reason == MissedLight::Reason::Face);
  CHECK(account.missed[0].at.value().x() == Approx(96));
  CHECK(account.missed[0].source.light[1] > 0);

  for (Rgbe& luxel : world.lighting(DynamicRange::Low).luxels) ++luxel.exponent;
  shop.write("level.bsp", writeBsp(world));
  const StyleAccount doubled = accountsAt(shop, {{0, 0, 4}}).front().styles.front();
  CHECK((doubled.sum() == steady.sum()).all());
  CHECK(doubled.error() == Approx(0.5).margin(0.001));
  REQUIRE(run(shop, "explain level.bsp --at -0.5 0 64 --look 90 0") == 0);
  CHECK((says(shop, "unaccounted for") && says(shop, "by 50%") && says(shop, "blocked by face")));
}

TEST_CASE("inspect: explain counts a glowing texture as one light, and names the prop that hides a lamp") {
  Workshop shop;
  for (const auto& [name, bytes] : writeStaticModel(boxModel("crate"))) shop.write(name, bytes);
  shop.write("lights.rad", "black 0 0 255 200");
  MapText map = plainRoom();
  map.add(Solid::box({-256, -256, 0}, {-240, 256, 256}, "black"));
  map.addEntity("light", {0, 0, 200}, {{"_light", "255 0 0 255"}});
  addProp(map, "crate", {100, 100, 0});
  addProp(map, "crate", {-16, 0, 150});
  const World world = shop.build(map);
  const LuxelAccount account = accountsAt(shop, {{0, 0, 4}}).front();
  const std::vector<LightShare>& shares = account.styles.front().shares;
  REQUIRE(std::ranges::count(shares, LightCause::Glow, &LightShare::cause) == 1);
  CHECK(world.textures[shares.front().subject].name == "black");
  CHECK(account.styles.front().error() < 0.002);
  REQUIRE(account.missed.size() == 1);
  CHECK(account.missed[0].reason == MissedLight::Reason::Prop);
  CHECK(readStaticProps(world).at(account.missed[0].blocker).origin.z() == 150);
}

TEST_CASE("inspect: a chain of sight is found for just the clusters that the textbook flow joins") {
  Workshop shop;
  shop.options.stopAfter = Stage::Pvs;
  MapText map = switchback();
  Random random(3);
  map.add(randomPile(random, 2, {Vec3(-100, -40, 0), Vec3(100, 40, 200)}));
  shop.build(map);
  BuildOptions options = shop.options;
  options.source = options.output;
  OpenedMap opened(options, 1);
  const PortalGraph graph = portalsOf(opened.world, opened.job).graph;
  const Tree tree = opened.world.treeOf(opened.world.models.front());
  const BitMatrix textbook = classicFlow(graph);
  std::set<SightChain::Kind> kinds;
  for (int pair = 0; pair < 60; ++pair) {
    const Bounds room(Vec3(-256, -256, 0), Vec3(256, 256, 256));
    const std::array points{random.within(room), random.within(room)};
    const std::array clusters{tree.leaves[tree.leafAt(points[0])].cluster, tree.leaves[tree.leafAt(points[1])].cluster};
    if (clusters[0] < 0 || clusters[1] < 0) continue;
    const SightChain chain = findSightChain(graph, clusters, points, std::vector(graph.clusterCount, true));
    kinds.insert(chain.kind);
    CHECK((chain.kind <= SightChain::Kind::Sliver) == testBit(textbook[clusters[0]], clusters[1]));
    int at = clusters[0];
    for (const int index : chain.portals) {
      const auto [front, back] = graph.portals[index].cells;
      REQUIRE((front == at || back == at));
      at = front == at ? back : front;
    }
    CHECK(at == clusters[1]);
    // A line that is offered as proof runs through the open.
    for (int step = 1; step < 50 && chain.kind <= SightChain::Kind::Sightline; ++step) {
      const Vec3 point = chain.ends[0] + (chain.ends[1] - chain.ends[0]) * step / 50;
      CHECK(tree.leaves[tree.leafAt(point)].isOpen());
    }
  }
  for (const auto kind : {SightChain::Kind::Straight, SightChain::Kind::Sightline, SightChain::Kind::Route})
    CHECK(kinds.contains(kind));
}

TEST_CASE("inspect: explain says whether two points see each other, and refuses what it cannot answer") {
  Workshop shop("quake");
  shop.options.stopAfter = Stage::Pvs;
  shop.build(switchback());
  REQUIRE(run(shop, "explain level.bsp --at -200 -200 64 --to 220 -200 64") == 0);
  CHECK(says(shop, "They see each other"));
  REQUIRE(run(shop, "explain level.bsp --at '-200 -200 64' --at 200 200 64") == 0);
  CHECK((says(shop, "They do not see each other") && says(shop, "hidden from the first point")));
  REQUIRE(run(shop, "explain level.bsp --at 0 -80 64 --to 0 0 64") == 0);
  CHECK(says(shop, "in a wall"));
  CHECK(run(shop, "explain level.bsp --at 0 0 64") == 1);
  CHECK(says(shop, "no-luxel"));
  for (const char* wrong :
       {"explain level.bsp", "explain level.bsp --at 1 2", "explain level.bsp --to 1 2 3",
        "explain level.bsp --at 1 2 3 --sample 5", "diff level.bsp", "render level.bsp --below 3"}) {
    CAPTURE(wrong);
    CHECK(run(shop, wrong) == 2);
  }
}

TEST_CASE("inspect: info lists what the file holds, and no command prints a map's control characters") {
  CHECK(printable("a\x1B[2J\x9B\xC2\x9B\x7F\n") == "a?[2J????");
  CHECK(printable("\xD0\x9B\xE2\x80\x94\xE4") == "\xD0\x9B\xE2\x80\x94\xE4");
  Workshop shop;
  World world = shop.build(twoLamps());
  shop.write("before.bsp", writeBsp(world));
  world.entities[2].set("message", "\x1B[2J\xC2\x9B\xE9");
  world.entities[2].set("targetname", "\x1B]0;");
  for (Texture& texture : world.textures) texture.name += "\x1B[31m";
  world.pakfile = writePakfile({{"a\x1B[0m.txt", "12345"}});
  shop.write("level.bsp", writeBsp(world));
  for (const char* command : {"info level.bsp --entities", "explain level.bsp --at 0 0 4", "diff before.bsp level.bsp",
                              "info level.bsp --json"}) {
    CAPTURE(command);
    REQUIRE(run(shop, command) == 0);
    CHECK((says(shop, "]0;") && !says(shop, "\x1B") && !says(shop, "\x9B")));
  }
  const auto info = nlohmann::json::parse(shop.read("output.txt"));
  CHECK(info["counts"]["brushes"] == 7);
  CHECK(info["limits"]["brushes"] == 8192);
  CHECK(info["classes"]["light"] == 2);
  CHECK(info["entities"].size() == world.entities.size());
  CHECK(info["packed_files"][0]["bytes"] == 5);
  CHECK(info["lumps"][1]["name"] == "planes");
  CHECK(info["lumps"][1]["bytes"] == 20 * world.planes.size());
}

TEST_CASE("inspect: diff measures an edit, and finds none where only the cuts differ") {
  Workshop shop;
  shop.options.bounces = 0;
  Runner runner(2);
  const World before = shop.build(twoLamps());

  MapText recut = twoLamps();
  Solid hint = Solid::box({-256, -256, 0}, {-100, 256, 256}, "tools/toolsskip");
  hint.sideMaterials = {"", "tools/toolshint"};
  recut.add(hint);
  const World same = shop.build(recut);
  REQUIRE(same.faces.size() != before.faces.size());
  const SurfaceDiff none = diffFaces(before, same, runner).surfaces;
  CHECK(none.added.amount + none.removed.amount + none.retextured.amount + none.realigned.amount == 0);
  CHECK(diffEntities(before, same).empty());

  MapText edited = twoLamps("renamed");
  edited.add(Solid::box({-64, 128, 0}, {0, 192, 32}));
  edited.add(Solid::box({-200, 100, 0}, {-100, 200, 100}, "tools/toolsplayerclip"));
  edited.addEntity("light", {-200, -100, 64}, {{"_light", "0 0 255 255"}});
  const World after = shop.build(edited);
  const FaceDiff faces = diffFaces(before, after, runner);
  CHECK(faces.surfaces.removed.amount == Approx(64 * 64));
  CHECK(faces.surfaces.added.amount == Approx(64 * 64 + 4 * 64 * 32));
  CHECK(faces.surfaces.removed.places.at(0).point.y() == Approx(160).margin(32));
  const LightDiff light = faces.light[0].value();
  CHECK(light.brighter.amount > 10 * light.darker.amount);
  const SolidDiff solids = diffSolids(before, after, runner);
  CHECK(solids.opened.amount == 0);
  CHECK(solids.filled.places.at(0).point.y() == Approx(150).margin(50));
  const std::vector<EntityChange> entities = diffEntities(before, after);
  REQUIRE(entities.size() == 2);
  CHECK(entities[0].keys.at(0).after == "renamed");
  CHECK(!entities[1].before);

  World restyled = before;
  for (Texinfo& texinfo : restyled.texinfos) texinfo.texels[0].offset += 3;
  CHECK(diffFaces(before, restyled, runner).surfaces.realigned.amount == Approx(none.areaBefore));
  for (Texture& texture : restyled.textures) texture.name = "other";
  CHECK(diffFaces(before, restyled, runner).surfaces.retextured.amount == Approx(none.areaBefore));

  shop.options.stopAfter = Stage::Pvs;
  const World walled = shop.build(switchback());
  World blind = walled;
  blind.visibility = {};
  const VisDiff vis = diffVis(blind, walled);
  CHECK(vis.gained.amount == 0);
  CHECK(vis.visible[0] == vis.pairs);
  CHECK(vis.lost.amount > 0.05 * static_cast<double>(vis.pairs));
}

TEST_CASE("inspect: pictures come from the pakfile before the game, within their size, or else as a mean colour") {
  Workshop shop;
  shop.options.stopAfter = Stage::Portals;
  const auto flat = [](int red) { return vtfOf(64, [&](int, int) { return std::array{red, 0, 0, 255}; }); };
  shop.write("materials/a.vtf", flat(10));
  shop.write("materials/b.vtf", flat(20));
  shop.write("materials/c.vtf", "VTF");
  shop.addMaterial("mixed", 0.5, "$basetexture a $basetexture2 b $bumpmap c $alphatest 1");
  World world = shop.build(plainRoom());
  world.pakfile = writePakfile({{"materials/a.vtf", flat(30)}});
  SearchPaths content;
  content.addFolder(shop.path(""));
  Diagnostics diagnostics;
  PictureShelf shelf(world, content, 16, diagnostics);
  const MaterialPictures mixed = shelf.ofMaterial("maps/level/mixed_1_2_3");
  CHECK(mixed.base->width == 16);
  CHECK(mixed.base->pixels[0][0] == 30);
  CHECK(mixed.second->pixels[0][0] == 20);
  CHECK(mixed.alpha == MaterialPictures::Alpha::CutOut);
  CHECK((mixed.normals == nullptr && diagnostics.all().size() == 1));
  const MaterialPictures grey = shelf.ofWorld().at(world.texinfos[world.faces[0].texinfo].texture);
  CHECK(!grey.isFound);
  CHECK(grey.base->pixels.at(0)[1] == Approx(255 * std::pow(0.5, 1 / 2.2)).margin(1));
}

TEST_CASE("inspect: an overview shows the floor's texture through the ceiling, a cut-out's holes, and what is below") {
  Workshop shop("goldsrc");
  shop.options.stopAfter = Stage::Pvs;
  const auto halves = [](const std::string& name, uint8_t left, uint8_t right) {
    Texture texture = flatTexture(name, left, 256);
    for (size_t texel = 0; texel < size_t{256} * 256; ++texel)
      texture.mips[texel] = static_cast<char>(texel % 256 < 128 ? left : right);
    return texture;
  };
  shop.addTexture(halves("floor", 40, 80));
  shop.addTexture(halves("{grate", 200, 255));
  MapText map = plainRoom("floor");
  map.addBrushEntity("func_wall", {Solid::box({-256, 0, 100}, {256, 256, 104}, "{grate")},
                     {{"rendermode", "4"}, {"renderamt", "255"}});
  shop.build(map);
  BuildOptions options = shop.options;
  options.source = options.output;
  OpenedMap opened(options, 2);
  const auto pictures = PictureShelf(opened.world, opened.job.game.content, 64, opened.job.diagnostics()).ofWorld();
  const auto shadeAt = [&](double x, double y, std::optional<double> below) {
    const View view{.camera = {}, .width = 64, .height = 64, .overview = overviewOf(opened.world, below)};
    const double pixel = view.overview.value().pixelSize(64, 64);
    return pixelOf(render(opened.world, view, opened.runner, pictures), static_cast<size_t>(32 + x / pixel),
                   static_cast<size_t>(32 - y / pixel))[0];
  };
  CHECK(shadeAt(64, -128, {}) == Approx(40).margin(3));
  CHECK(shadeAt(192, -128, {}) == Approx(80).margin(4));
  CHECK(shadeAt(64, 128, {}) == Approx(200).margin(8));
  CHECK(shadeAt(192, 128, {}) == Approx(80).margin(4));
  CHECK(shadeAt(64, 128, 50) == Approx(40).margin(3));
  CHECK(!overviewOf(opened.world, -10));
  CHECK(run(shop, "render level.bsp --overview --height 32") == 0);
}

TEST_CASE("inspect: a ray sees a liquid from either side, and nothing of what the game hides") {
  Workshop shop("goldsrc");
  shop.options.stopAfter = Stage::Portals;
  shop.addTextures({"!water", "red"});
  MapText map = plainRoom();
  map.add(Solid::box({-256, -256, 0}, {256, 256, 32}, "!water"));
  const Solid slab = Solid::box({-256, -256, 100}, {256, 256, 104}, "red");
  map.addBrushEntity("func_ladder", {slab});
  map.addBrushEntity("func_monsterclip", {slab});
  map.addBrushEntity("func_wall", {slab}, {{"rendermode", "4"}, {"renderamt", "0"}});
  const World world = shop.build(map);
  const DrawnFaces faces(world);
  Random random(1);
  for (int i = 0; i < 200; ++i) {
    const Vec3 onSurface = random.within({Vec3(-200, -200, 32), Vec3(200, 200, 32)});
    const Vec3 eye(random.between(-200, 200), random.between(-200, 200), i % 2 == 0 ? 200 : 8);
    RayPacket ray{};
    ray.set(0, eye.cast<float>(), (onSurface - eye).normalized().cast<float>(), 0);
    const std::optional<DrawnFaces::Hit> hit = faces.trace(ray, 1).front();
    REQUIRE(hit.value().point.z() == Approx(32).margin(0.1));
  }
}

TEST_CASE("inspect: view and export say what has no picture, and pass over ambient samples that do not exist") {
  const Workshop shop;
  World world = shop.build(twoLamps());
  world.lightings.front().ambient.clear();
  world.textures.front().name = "gone";
  shop.write("level.bsp", writeBsp(world));
  for (const char* command : {"view level.bsp --no-open", "export level.bsp"}) {
    CHECK(run(shop, command) == 0);
    CHECK(says(shop, "[missing-pictures]"));
  }
}

}  // namespace mapc::test
