#include <stb_image.h>
#include <tiny_gltf.h>

#include <nlohmann/json.hpp>

#include "catch.h"
#include "command.h"
#include "inspect/scene/atlas.h"
#include "showroom.h"

namespace mapc::test {
namespace {

using Json = nlohmann::json;

/// An exported level, read as docs/export.md says to.
class Export {
 public:
  explicit Export(const Workshop& shop) : light(Json::parse(shop.read("level.light.json"))), shop_(shop) {
    std::string error;
    REQUIRE(tinygltf::TinyGLTF().LoadBinaryFromFile(&model_, &error, &error, shop.path("level.glb").string()));
  }

  Json light;

  struct Spot {
    Vec3 point;  ///< In the map.
    int atlas;
    Vec2f coordinates;
  };

  /// Random points of each triangle of the world that lies on the floor.
  std::vector<Spot> floorSpots(Random& random) const {
    std::vector<Spot> spots;
    for (const tinygltf::Primitive& primitive : model_.meshes.at(model_.nodes.front().mesh).primitives) {
      const std::vector<uint32_t> indices = read<uint32_t>(primitive.indices);
      const auto points = read<std::array<float, 3>>(primitive.attributes.at("POSITION"));
      const auto coordinates = read<std::array<float, 2>>(primitive.attributes.at("TEXCOORD_1"));
      for (size_t i = 0; i < 8 * indices.size() / 3; ++i) {
        const size_t first = i / 8 * 3;
        Vec3 weights = random.within(Bounds(Vec3::Constant(0.1), Vec3::Ones()));
        weights /= weights.sum();
        Spot spot{Vec3::Zero(), model_.materials[primitive.material].extras.Get("lightmap").GetNumberAsInt(),
                  Vec2f::Zero()};
        for (int corner = 0; corner < 3; ++corner) {
          const auto [x, y, z] = points[indices[first + corner]];
          spot.point += weights[corner] * Vec3(x, -z, y) / 0.0254;
          spot.coordinates += weights[corner] * Vec2f(coordinates[indices[first + corner]].data());
        }
        if (spot.point.z() == 0 && model_.materials[primitive.material].name.starts_with("stripes"))
          spots.push_back(spot);
      }
    }
    return spots;
  }

  enum class Coding { Radiance, Srgb, Plain };

  /// Filtered as a graphics card does.
  [[nodiscard]] Rgb sample(const Json& image, const Spot& spot, Coding coding) const {
    const std::string file = shop_.path(image["file"]).string();
    int width = 0;
    int height = 0;
    stbi_ldr_to_hdr_gamma(1);
    const std::unique_ptr<float, void (*)(void*)> pixels(stbi_loadf(file.c_str(), &width, &height, nullptr, 3),
                                                         &stbi_image_free);
    REQUIRE(pixels);
    const Eigen::Array2f at = spot.coordinates.array() * Eigen::Array2f(width, height) - 0.5F;
    Rgb sum = Rgb::Zero();
    for (const Eigen::Array2f& step : {Eigen::Array2f(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
      const Eigen::Array2i pixel = (at.floor() + step).cast<int>();
      Rgb value(pixels.get() + ptrdiff_t{3} * (pixel.y() * width + pixel.x()));
      if (coding == Coding::Srgb)
        value = (value <= 0.04045F).select(value / 12.92F, ((value + 0.055F) / 1.055F).pow(2.4F));
      sum += value * (1 - (at - pixel.cast<float>()).abs()).prod();
    }
    return sum;
  }

 private:
  template <class T>
  [[nodiscard]] std::vector<T> read(int accessor) const {
    const tinygltf::BufferView& view = model_.bufferViews[model_.accessors[accessor].bufferView];
    std::vector<T> items(model_.accessors[accessor].count);
    std::memcpy(items.data(), &model_.buffers[0].data[view.byteOffset], sizeof(T) * items.size());
    return items;
  }

  const Workshop& shop_;
  tinygltf::Model model_;
};

Rgb colourOf(const Json& list) { return Rgb(list.get<std::array<float, 3>>().data()); }

/// The older games filter before their gamma, and glTF after it, which shows at the edge of a shadow.
bool isNear(const Rgb& found, const Rgb& stored, Family family) {
  const bool isLinear = family == Family::Source;
  return (found - stored).abs().maxCoeff() <=
         (isLinear ? 0.02F : 0.06F) * stored.maxCoeff() + (isLinear ? 0.002F : 0.05F);
}

}  // namespace

TEST_CASE("export: lightmaps, directions and masks decode to what the BSP holds") {
  using enum Export::Coding;
  for (const std::string target : {"hl2", "goldsrc", "quake"}) {
    CAPTURE(target);
    const Showroom shop(target);
    const World world = shop.compile();
    REQUIRE(run(shop, "export level.bsp --game . --atlas-size 96") == 0);
    const Export level(shop);
    CHECK(level.light["lightmaps"].size() > 1);
    Random random(3);
    int switched = 0;
    int aimed = 0;
    for (const Export::Spot& spot : level.floorSpots(random)) {
      if (facesAt(world, spot.point, Vec3::UnitZ()).size() != 1) continue;
      const Json& atlas = level.light["lightmaps"][spot.atlas];
      const Rgb stored = lightOnFloor(world, spot.point);
      const Rgb hdr = level.sample(atlas["hdr"], spot, Radiance);
      const Rgb paired = level.sample(atlas["colour"], spot, Srgb) * colourOf(atlas["scale"]) + colourOf(atlas["bias"]);
      CAPTURE(spot.point, stored, hdr, paired);
      CHECK(isNear(hdr, stored, world.family));
      CHECK(isNear(paired, hdr, Family::Source));

      if (spot.point.x() < 0 && spot.point.y() < 100) {
        const Rgb way = 2 * level.sample(atlas["direction"], spot, Plain) - 1;
        CAPTURE(way);
        CHECK(Vec3(way[0], -way[2], way[1]).dot((Vec3(-128, 0, 200) - spot.point).normalized()) > 0.9);
        ++aimed;
      }
      if (spot.point.x() > 800) {
        const Json& mask = atlas.at("masks").at(0);
        CHECK(mask["lights"][0]["name"] == kMarkup);
        CHECK(mask["lights"][0]["startsOn"] == false);
        const Rgb on = hdr + level.sample(mask, spot, Srgb)[0] * colourOf(mask["lights"][0]["colour"]);
        CAPTURE(on, lightOnFloor(world, spot.point, 32));
        CHECK(
            isNear(Rgb::Constant(on.mean()), Rgb::Constant(lightOnFloor(world, spot.point, 32).mean()), world.family));
        ++switched;
      }
    }
    CHECK(aimed > 1);
    CHECK(switched > 1);

    // The lamp's end of the hall is the brighter, and its floor throws up little green.
    const auto probeNear = [&](double x) {
      return *std::ranges::min_element(
          level.light["probes"].get_ref<const Json::array_t&>(), {}, [&](const Json& probe) {
            return (colourOf(probe["position"]).matrix().cast<double>() - Vec3(x, 48, 100) * 0.0254).norm();
          });
    };
    const Rgb fromBelow = colourOf(probeNear(-128)["cube"][3]);
    CHECK(fromBelow[0] > 1.5 * fromBelow[1]);
    CHECK(fromBelow[0] > 4 * colourOf(probeNear(1024)["cube"][3])[0]);
  }
}

TEST_CASE("export: Khronos's validator passes each family, and three.js shows the light in its place") {
  const Workshop all;
  Json expected;
  for (const std::string target : {"hl2", "goldsrc", "quake"}) {
    const Showroom shop(target);
    const World world = shop.compile();
    REQUIRE(run(shop, fmt::format("export level.bsp --game . --atlas-size 128 -o '{}'",
                                  all.path(target + ".glb").string())) == 0);
    for (const Vec3& point : {Vec3(-112, 8, 0), Vec3(144, 8, 0), Vec3(208, -170, 0), Vec3(80, 200, 0)})
      expected[target].push_back(
          {{"point", placeOf(point)}, {"light", placeOf(lightOnFloor(world, point).cast<double>())}});
    shop.compile("--stop-after portals --clean");
    REQUIRE(run(shop, fmt::format("export level.bsp -o '{}'", all.path(target + "-unlit.glb").string())) == 0);
  }
  all.write("expected.json", expected.dump());
  runScript(all, "export.js");
}

TEST_CASE("export: an atlas that is too small is refused, and the old files stay") {
  const Showroom shop("hl2");
  shop.compile("--quality fast");
  shop.write("level.glb", "old");
  CHECK(run(shop, "export level.bsp --atlas-size 64 --padding 16") == 1);
  CHECK(shop.read("output.txt").find("raise --atlas-size") != std::string::npos);
  CHECK(run(shop, "export level.bsp --atlas-size 101") == 2);
  CHECK(shop.read("level.glb") == "old");
}

TEST_CASE("export: atlases are at least 80% full, and no lightmaps overlap") {
  Random random(5);
  for (int trial = 0; trial < 40; ++trial) {
    const int side = 128 << random.below(4);
    std::vector<std::array<int, 2>> sizes(30 + random.below(trial % 2 == 0 ? 100 : 3000));
    const auto length = [&] { return 6 + static_cast<int>(32 * std::pow(random.between(0, 1), 2)); };
    for (std::array<int, 2>& size : sizes) size = {length(), length()};
    const Atlas atlas = packAtlas(sizes, side);
    std::vector<std::vector<bool>> isTaken;
    size_t area = 0;
    for (const Atlas::Page& page : atlas.pages) {
      REQUIRE(std::max(page.width, page.height) <= side);
      area += isTaken.emplace_back(page.area()).size();
    }
    size_t used = 0;
    for (size_t i = 0; i < sizes.size(); ++i) {
      const auto [page, x, y] = atlas.places[i];
      const auto [width, height] = sizes[i];
      REQUIRE((x + width <= atlas.pages.at(page).width && y + height <= atlas.pages[page].height));
      for (int pixel = 0; pixel < width * height; ++pixel)
        isTaken[page][(y + pixel / width) * atlas.pages[page].width + x + pixel % width] = true;
      used += static_cast<size_t>(width) * height;
    }
    size_t covered = 0;
    for (const std::vector<bool>& pixels : isTaken) covered += std::count(pixels.begin(), pixels.end(), true);
    CAPTURE(trial, side, sizes.size());
    CHECK(covered == used);
    CHECK(100 * used >= 80 * area);
  }
}

}  // namespace mapc::test
