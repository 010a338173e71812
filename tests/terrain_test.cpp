#include <fmt/format.h>
#include <fmt/ranges.h>

#include "catch.h"
#include "inspect/drawn_faces.h"
#include "support/bytes.h"
#include "workshop.h"
#include "world/terrain_mesh.h"

namespace mapc::test {
namespace {

using Height = std::function<double(double x, double y)>;

double level(double, double) { return 0; }
double hills(double x, double y) { return 24 + 12 * std::sin(x / 9) + 10 * std::cos(y / 7 + x / 31); }

/// A square whose top, at height 16, is a displacement that starts at one of its corners.
Solid ground(double x, double y, double size, int power, const Height& height, int start = 0,
             const std::string& more = "") {
  Solid solid = Solid::box({x, y, 0}, {x + size, y + size, 16});
  const Winding top{{x, y, 16}, {x + size, y, 16}, {x + size, y + size, 16}, {x, y + size, 16}};
  const Quad quad = quadOf(top, top[start]);
  const int side = sideOfPower(power);
  std::string normals;
  std::string distances;
  std::string alphas;
  for (int row = 0; row < side; ++row) {
    for (std::string* text : {&normals, &distances, &alphas}) *text += fmt::format("\n\"row{}\" \"", row);
    for (int column = 0; column < side; ++column) {
      const Vec3 flat = pointOn(quad, column / (side - 1.0), row / (side - 1.0));
      normals += "0 0 1 ";
      distances += fmt::format("{} ", height(flat.x(), flat.y()));
      alphas += flat.x() > 0 ? "255 " : "0 ";
    }
    for (std::string* text : {&normals, &distances, &alphas}) *text += '"';
  }
  solid.lastSideText = fmt::format(
      "dispinfo {{\n\"power\" \"{}\"\n\"startposition\" \"[{}]\"\nnormals {{{}}}\ndistances {{{}}}\nalphas "
      "{{{}}}\n{}}}\n",
      power, fmt::join(placeOf(top[start]), " "), normals, distances, alphas, more);
  return solid;
}

/// Nothing where the point is not over the displacement.
std::optional<double> heightAt(const TerrainMesh& mesh, const Vec3& point) {
  const Vec3 across = mesh.quad[3] - mesh.quad[0];
  const Vec3 along = mesh.quad[1] - mesh.quad[0];
  const Eigen::Array2d shares((point - mesh.quad[0]).dot(across) / across.squaredNorm(),
                              (point - mesh.quad[0]).dot(along) / along.squaredNorm());
  if ((shares < 0).any() || (shares > 1).any()) return std::nullopt;
  return mesh.pointAt(gridPlaceOf(mesh.power, shares.x(), shares.y())).z();
}

Rgb luxelOf(const World& world, int face, int s, int t) {
  const Lighting& lighting = world.lighting(DynamicRange::Low);
  return lighting.luxels.at(lighting.faces[face].firstLuxel + t * (world.faces[face].luxelSpan[0] + 1) + s).decode() /
         kLuxelScale;
}

/// Of the luxel that lies at a point of a flat face.
float lightAt(const World& world, int index, const Vec3& point) {
  const World::Face& face = world.faces[index];
  const Projection& luxels = world.texinfos[face.texinfo].luxels;
  return luxelOf(world, index, static_cast<int>(luxels[0].at(point)) - face.luxelMin[0],
                 static_cast<int>(luxels[1].at(point)) - face.luxelMin[1])[0];
}

}  // namespace

TEST_CASE("a displacement has its designer's shape and paint, and its brush is gone") {
  Workshop shop;
  shop.options.stopAfter = Stage::Portals;
  for (int start = 0; start < 4; ++start) {
    MapText map = plainRoom();
    map.add(ground(-64, -64, 128, 3, hills, start,
                   "\"flags\" \"6\"\ntriangle_tags { \"row0\" \"0 1 9 3 6 25 48 57 0 0 0 0 0 0 0 0\" }"));
    const World world = shop.build(map);
    CHECK(world.brushes.size() == 6);
    REQUIRE(world.displacements.size() == 1);
    CHECK(world.displacements[0].flags == 0x80000006);
    CHECK(world.displacements[0].face == world.models[0].faces.count - 1);
    CHECK(std::vector(world.displacementTags.begin(), world.displacementTags.begin() + 8) ==
          std::vector{0, 2, 6, 0, 2, 2, 4, 6});
    const TerrainMesh mesh(world, world.displacements[0]);
    for (size_t i = 0; i < mesh.points.size(); ++i) {
      CHECK(mesh.points[i].z() == Approx(16 + hills(mesh.points[i].x(), mesh.points[i].y())));
      CHECK(mesh.alphas[i] == (mesh.points[i].x() > 0 ? 255 : 0));
    }
    for (int triangle = 0; triangle < countOf(mesh.triangles()); ++triangle)
      CHECK(areaVector(mesh.windingOf(triangle)).z() > 0);
  }
}

TEST_CASE("neighbouring displacements of any power, size and turn meet without a crack") {
  Workshop shop;
  shop.options.stopAfter = Stage::Portals;
  int dropped = 0;
  for (int seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    MapText map = plainRoom();
    const auto add = [&](double x, double y, double size) {
      map.add(ground(x, y, size, 2 + random.below(3), hills, random.below(4)));
    };
    for (int cell = 0; cell < 9; ++cell) {
      const auto [row, column] = std::div(cell, 3);
      const bool isQuartered = random.below(3) == 0;
      for (int part = 0; part < (isQuartered ? 4 : 1); ++part)
        add(128 * column - 192 + 64 * (part % 2), 128 * row - 192 + 64 * (part >> 1), isQuartered ? 64 : 128);
    }
    const World world = shop.build(map);
    std::vector<TerrainMesh> meshes;
    for (const Displacement& displacement : world.displacements) meshes.emplace_back(world, displacement);
    double widest = 0;
    for (size_t index = 0; index < meshes.size(); ++index) {
      for (int vertex = 0; vertex < countOf(meshes[index].points); ++vertex) {
        const Vec3& point = meshes[index].points[vertex];
        for (const TerrainMesh& other : meshes)
          widest = std::max(widest, std::abs(heightAt(other, point).value_or(point.z()) - point.z()));
        const bool isAllowed = world.displacements[index].isAllowed(vertex);
        dropped += isAllowed ? 0 : 1;
        if (isAllowed) widest = std::max(widest, std::abs(point.z() - 16 - hills(point.x(), point.y())));
      }
    }
    CHECK(widest < 0.001);
  }
  CHECK(dropped > 0);
}

TEST_CASE("terrain collides by hulls, or by triangles where the game's own compiler would") {
  const auto build = [](const char* target, int power, const Height& height,
                        std::optional<TerrainCollision> asked = {}) {
    Workshop shop;
    shop.options.stopAfter = Stage::Portals;
    shop.options.target = findTarget(target);
    shop.options.terrainCollision = asked;
    MapText map = plainRoom();
    map.add(ground(-128, -128, 256, power, height));
    return shop.build(map);
  };
  const auto hullsIn = [](const World& world) {
    CHECK(world.physics.find("virtualterrain") != std::string::npos);
    return ByteReader(world.displacementHulls, 4).read<int32_t>();
  };
  const Height dome = [](double x, double y) { return 100 - (x * x + y * y) / 400; };
  CHECK(hullsIn(build("tf2", 3, dome)) == 1);
  CHECK(hullsIn(build("tf2", 2, level)) == 1);
  CHECK(hullsIn(build("portal2", 4, dome)) == 2);
  CHECK(hullsIn(build("tf2", 4, hills, TerrainCollision::Hulls)) == 2);

  const World soup = build("tf2", 4, hills);
  CHECK(soup.displacementHulls.empty());
  CHECK(soup.physics.find("virtualterrain") == std::string::npos);
  CHECK(soup.physics.find("staticsolid {\n\"index\" \"1\"\n}") != std::string::npos);
  CHECK(soup.physics.size() > size_t{512} * 48);
}

TEST_CASE("four-way blends reach the games that have them") {
  Workshop shop;
  shop.options.stopAfter = Stage::Portals;
  MapText map = plainRoom();
  map.add(ground(0, 0, 64, 2, level, 0, R"(multiblend { "row1" "1 2 3 4 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0" }
      multiblend_color_3 { "row1" "5 6 7 1 1 1 1 1 1 1 1 1 1 1 1" })"));
  CHECK(hasDiagnostic(shop.attempt(map), "left-out"));
  shop.options.target = findTarget("csgo");
  const World world = shop.build(map);
  CHECK((world.displacements.at(0).flags & Displacement::kHasMultiblend) != 0);
  REQUIRE(world.multiblends.size() == 25);
  CHECK(world.multiblends[5] == Multiblend{1, 2, 3, 4, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 5, 6, 7});
}

TEST_CASE("terrain is lit where it really is, and casts a shadow") {
  const Workshop shop;
  MapText map = plainRoom("black");
  const Height slope = [](double x, double) { return 64 + x / 4; };
  for (Solid half : {ground(-128, -64, 128, 2, slope, 1), ground(0, -64, 128, 3, slope, 2)}) {
    half.material = "black";
    map.add(half);
  }
  const Vec3 lamp(20, 10, 240);
  map.addEntity("light", lamp, {{"_light", "255 255 255 255"}, {"_quadratic_attn", "1"}});
  const World world = shop.build(map);
  const Vec3 normal = Vec3(-1, 0, 4).normalized();
  for (const Displacement& displacement : world.displacements) {
    const TerrainMesh mesh(world, displacement);
    const auto [columns, rows] = world.faces[displacement.face].luxelSpan;
    CHECK(columns == 9);
    for (int t = 0; t <= rows; ++t) {
      for (int s = 0; s <= columns; ++s) {
        const Vec3 way = lamp - mesh.pointAt(gridPlaceOf(mesh.power, 1.0 * s / columns, 1.0 * t / rows)) - normal;
        CHECK(luxelOf(world, displacement.face, s, t)[0] ==
              Approx(1e4 * way.dot(normal) / std::pow(way.norm(), 3)).epsilon(0.02));
      }
    }
  }
  const int floor = facesAt(world, {8, 8, 0}, Vec3::UnitZ()).at(0);
  CHECK(lightAt(world, floor, {16, 16, 0}) == 0);
  CHECK(lightAt(world, floor, {16, 192, 0}) > 0.05);
}

TEST_CASE("displacements of different powers show no seam") {
  MapText map = plainRoom();
  map.add(ground(-128, -64, 128, 2, hills));
  map.add(ground(0, -64, 128, 3, hills, 1));
  map.add(Solid::box({-20, -20, 90}, {10, 5, 98}));
  map.addEntity("light", {30, -40, 200}, {{"_light", "255 255 255 255"}});
  const World world = Workshop().build(map);
  const DrawnFaces faces(world);
  for (int step = -60; step < 60; step += 5) {
    const auto y = static_cast<float>(step);
    RayPacket rays;
    for (const int lane : {0, 1}) rays.set(lane, {lane == 0 ? -0.01F : 0.01F, y, 80}, -Vec3f::UnitZ(), 0);
    const auto hits = faces.trace(rays, 3);
    REQUIRE(hits[0]->face != hits[1]->face);
    CHECK(faces.lightAt(*hits[0], DynamicRange::Low)[0] ==
          Approx(faces.lightAt(*hits[1], DynamicRange::Low)[0]).margin(0.04));
  }
}

TEST_CASE("a wall is not darkened where it dives into terrain") {
  const Workshop shop;
  MapText map = plainRoom("black");
  Solid slab = ground(-256, -256, 512, 2, [](double, double) { return 24; });
  slab.material = "black";
  map.add(slab);
  map.addEntity("light", {0, 0, 128}, {{"_light", "255 255 255 200"}});
  const World world = shop.build(map);
  const int wall = facesAt(world, {256, 8, 44}, -Vec3::UnitX()).at(0);
  CHECK(lightAt(world, wall, {256, 0, 48}) > 0.5);
  CHECK(lightAt(world, wall, {256, 0, 32}) == Approx(lightAt(world, wall, {256, 0, 48})).epsilon(0.05));
}

TEST_CASE("level terrain takes and gives the bounced light that a face would") {
  const auto middleLight = [](bool isTerrain) {
    const Workshop shop;
    MapText map = plainRoom();
    map.add(isTerrain ? ground(-256, -256, 512, 3, level) : Solid::box({-256, -256, 0}, {256, 256, 16}));
    map.addEntity("light_spot", {0, 0, 128}, {{"_light", "255 255 255 400"}, {"pitch", "90"}, {"_cone", "60"}});
    const World world = shop.build(map);
    const int floor = facesAt(world, {8, 8, 16}, Vec3::UnitZ()).at(0);
    float sum = 0;
    for (int i = 0; i < 64; ++i) sum += luxelOf(world, floor, 12 + i % 8, 12 + i / 8)[0];
    return sum;
  };
  const float ofFace = middleLight(false);
  CHECK(ofFace > 1);
  CHECK(middleLight(true) == Approx(ofFace).epsilon(0.05));
}

TEST_CASE("a displacement that cannot be built is pointed at") {
  const Workshop shop;
  const Solid plain = ground(0, 0, 64, 2, level);
  MapText inEntity = plainRoom();
  inEntity.addBrushEntity("func_brush", {plain});
  CHECK(diagnosticOf(shop.attempt(inEntity), "bad-displacement").message.find("func_brush") != std::string::npos);

  Solid clipped = plain;
  clipped.planes.insert(clipped.planes.begin(), Plane::through({56, 56, 0}, Vec3(1, 1, 0).normalized()));
  MapText fiveCorners = plainRoom();
  const int id = fiveCorners.add(clipped);
  CHECK(diagnosticOf(shop.attempt(fiveCorners), "bad-displacement").source.editorId == id);

  MapText map = plainRoom();
  map.add(plain);
  const std::string comma = replaced(map.str(), "\"row3\" \"0 0 1 ", "\"row3\" \"0 0 0,5 ");
  CHECK(diagnosticOf(shop.attempt(comma), "bad-displacement").source.line == lineOf(comma, "0,5"));
  CHECK(shop.attempt(replaced(map.str(), "\"power\" \"2\"", "\"power\" \"5\"")).outcome == Outcome::Failed);
}

TEST_CASE("terrain is relit to the same bytes, unless it has been sculpted") {
  Workshop shop;
  const auto mapOf = [](const Height& height) {
    MapText map = plainRoom();
    map.add({ground(-128, 0, 128, 2, hills), ground(0, 0, 128, 3, height)});
    map.addEntity("light", {0, 0, 200}, {{"_light", "255 255 255 200"}});
    return map;
  };
  shop.build(mapOf(hills));
  const std::string whole = shop.read("level.bsp");
  shop.options.redo = {.vis = true, .light = true};
  shop.build(mapOf(hills));
  CHECK((shop.read("level.bsp") == whole));
  CHECK(hasDiagnostic(shop.attempt(mapOf(level)), "needs-full-build"));
}

}  // namespace mapc::test
