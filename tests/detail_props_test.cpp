#include <fmt/format.h>

#include "catch.h"
#include "lumps/prop_lumps.h"
#include "prop_shop.h"

namespace mapc::test {

TEST_CASE("detail props grow as densely as their type says, and stay where they are when the map changes") {
  PropShop shop;
  MapText map = meadow(shop, fmt::format(R"(density 20000 none {{ alpha 0 }}
      all {{ alpha 1 {} amount 0.5 }} bush {{ model models/crate.mdl amount 0.25 upright 1 }} }})",
                                         kTuft));
  const World world = shop.build(map);
  const Tree tree = world.treeOf(world.models.front());
  const std::vector<DetailProp> props = readDetailProps(world);
  const DetailLook::Sprite tuft{{-10, 30, 10, 0}, {0.5F / 512, 0.5F / 512, 127.5F / 512, 63.5F / 512}};
  double tufts = 0;
  double variance = 0;
  for (const DetailProp& prop : props) {
    const bool isTuft = prop.look.sprite == tuft && prop.look.facing == DetailLook::Facing::ViewerUpright;
    REQUIRE(((isTuft || prop.look.model == "models/crate.mdl") && prop.origin.z() == 0));
    REQUIRE(prop.leaf == tree.leafAt(prop.origin.cast<double>() + Vec3(0, 0, 0.1)));
    tufts += isTuft ? 1 : 0;
    variance += std::pow(prop.scale - 1, 2);
  }
  const double spots = 0.02 * 512 * 512;
  CHECK(std::abs(tufts / spots - 0.5) < 0.03);
  CHECK(std::abs(countOf(props) / spots - 0.75) < 0.03);
  CHECK(std::abs(std::sqrt(variance / tufts) - 0.2) < 0.02);

  // A pillar cuts the floor into other faces.
  const std::array changes{Solid::box({-87, -50, 0}, {-41, 3, 256}),
                           Solid::box({100, 100, 0}, {200, 230, 8}, "tools/toolstrigger")};
  map.add(changes[0]);
  map.addBrushEntity("func_detail_blocker", {changes[1]});
  const std::vector<DetailProp> after = readDetailProps(shop.build(map));
  CHECK(std::ranges::is_sorted(after, {}, &DetailProp::leaf));
  const auto placesOf = [&](const std::vector<DetailProp>& list, double spared) {
    std::multiset<std::array<float, 4>> places;
    for (const DetailProp& prop : list) {
      const Vec3 point = prop.origin.cast<double>() + Vec3::UnitZ();
      if (changes[0].depthOf(point) < spared && changes[1].depthOf(point) < spared - 0.05)
        places.insert({prop.origin.x(), prop.origin.y(), prop.angles.y(), prop.scale});
    }
    return places;
  };
  CHECK(placesOf(after, 1e9) == placesOf(props, 0));
}

TEST_CASE("detail props lean with the ground, and keep off what is too steep") {
  PropShop shop;
  MapText map = meadow(shop, fmt::format("density 9000 all {{ {} minAngle 40 maxAngle 50 }} }}", kTuft));
  const Eigen::Isometry3d motion = Eigen::Translation3d(0, 0, 150) * Eigen::AngleAxisd(radians(30), Vec3(0.6, 0.8, 0));
  map.addBrushEntity("func_detail", {Solid::box({-60, -60, -20}, {60, 60, 20}, "lawn").moved(motion)});
  int onSlope = 0;
  for (const DetailProp& prop : readDetailProps(shop.build(map))) {
    const bool isOnSlope = prop.origin.z() > 1;
    onSlope += isOnSlope ? 1 : 0;
    REQUIRE(rotationOf(prop.angles.cast<double>())
                .col(2)
                .isApprox(isOnSlope ? Vec3(motion.linear().col(2)) : Vec3::UnitZ(), 1e-3));
  }
  CHECK(std::abs(onSlope - 130) < 15);
}

TEST_CASE("detail props stand on terrain, and follow its paint") {
  PropShop shop;
  MapText map = meadow(shop, fmt::format("density 20000 none {{ alpha 0 }} all {{ alpha 1 {} }} }}", kTuft));
  // A ramp that rises along y from 64 to 128, and whose alpha rises with it.
  const auto rows = [](const char* name, const auto& valueOf) {
    std::string text = fmt::format("{} {{\n", name);
    for (int row = 0; row < 5; ++row) text += fmt::format("\"row{0}\" \"{1} {1} {1} {1} {1}\"\n", row, valueOf(row));
    return text + "}\n";
  };
  std::string solid = map.textOf(Solid::box({0, 0, 48}, {200, 200, 64}, "lawn"));
  solid.insert(
      solid.rfind("\"material\""),
      fmt::format("dispinfo {{\n\"power\" \"2\"\n\"startposition\" \"[0 0 64]\"\n{}{}{}}}\n",
                  rows("normals", [](int) { return "0 0 1"; }), rows("distances", [](int row) { return 16 * row; }),
                  rows("alphas", [](int row) { return 63.75 * row; })));
  map.addRawToWorld(solid);
  std::array<int, 2> halves{};
  for (const DetailProp& prop : readDetailProps(shop.build(map))) {
    if (prop.origin.z() == 0) continue;
    ++halves.at(prop.origin.y() < 100 ? 0 : 1);
    REQUIRE(std::abs(prop.origin.z() - 64 - 0.32 * prop.origin.y()) < 0.01);
    REQUIRE(rotationOf(prop.angles.cast<double>()).col(2).isApprox(Vec3(0, -0.32, 1).normalized(), 1e-3));
  }
  CHECK(std::abs(halves[0] - 100) < 30);
  CHECK(std::abs(halves[1] - 300) < 45);
}

TEST_CASE("too many detail props are thinned, but never those that were placed") {
  PropShop shop;
  MapText map = meadow(shop, fmt::format("density 300000 all {{ {} }} }}", kTuft));
  map.addEntity("prop_detail", {1, 2, 30}, {{"model", "models/crate.mdl"}, {"angles", "0 45 0"}});
  map.addEntity("prop_detail_sprite", {1, 2, 40},
                {{"position_ul", "-4 8"},
                 {"position_lr", "4 0 0"},
                 {"tex_ul", "0 32"},
                 {"tex_size", "32 32"},
                 {"tex_total_size", "64"}});
  CHECK(hasDiagnostic(shop.attempt(map), "detail-thinned"));
  std::vector<DetailProp> props = readDetailProps(shop.world());
  CHECK(props.size() == kMostDetailProps);
  CHECK(std::abs(std::ranges::count_if(props, [](const DetailProp& prop) { return prop.origin.y() > 128; }) - 16384) <
        500);
  std::erase_if(props, [](const DetailProp& prop) { return prop.origin.z() == 0; });
  REQUIRE(props.size() == 2);
  CHECK((props[0].look.model == "models/crate.mdl" && props[0].angles.y() == 45));
  CHECK((props[1].look.sprite == DetailLook::Sprite{{-4, 8, 4, 0}, {0.5F / 64, 32.5F / 64, 31.5F / 64, 63.5F / 64}}));

  CHECK(hasDiagnostic(shop.attempt(meadow(shop, fmt::format("density 1e11 all {{ {} }} }}", kTuft))), "limit"));
  CHECK(
      diagnosticOf(shop.attempt(meadow(shop, "density 9 all { tuft {\nsprite \"1 2\" } }")), "bad-asset").source.line ==
      6);
  shop.write("scripts/grass.vbsp", "detail { }");
  CHECK(hasDiagnostic(shop.attempt(map), "missing-detail"));
}

}  // namespace mapc::test
