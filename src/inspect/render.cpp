#include "inspect/render.h"

#include <algorithm>
#include <utility>

#include "geometry/angles.h"
#include "inspect/drawn_faces.h"
#include "inspect/image_files.h"
#include "inspect/mipmaps.h"

namespace mapc {
namespace {

/// Above a spawn point, by family.
constexpr std::array kEyeHeights{64.0, 22.0, 28.0};
/// A packet is a square of pixels with this side, each sampled on a grid of the same side.
constexpr int kSamplesPerSide = 2;
/// Added to the light of an overview, so that dark rooms still show their plan.
constexpr float kOverviewFill = 0.25F;

class Renderer {
 public:
  Renderer(const World& world, const View& view, std::span<const MaterialPictures> pictures)
      : world_(world),
        view_(view),
        pictures_(pictures),
        faces_(world),

        pixel_(view.overview ? view.overview->pixelSize(view.width, view.height)
                             : 2 * std::tan(radians(view.fieldOfView) / 2) / view.width) {
    for (const MaterialPictures& material : pictures) {
      for (const Picture* picture : {material.base.get(), material.second.get()}) {
        if (picture != nullptr) mipmaps_.try_emplace(picture, *picture);
      }
    }
  }

  /// Draws the block of pixels whose top left corner is given.
  void drawBlock(int left, int top, Image& image) const {
    constexpr int kSide = kSamplesPerSide * kSamplesPerSide;
    RayPacket packet;
    for (int lane = 0; lane < kPacketSize; ++lane) {
      const auto [row, column] = std::div(lane, kSide);
      const double x = pixel_ * (left + (column + 0.5) / kSamplesPerSide - view_.width / 2.0);
      const double y = pixel_ * (top + (row + 0.5) / kSamplesPerSide - view_.height / 2.0);
      if (view_.overview) {
        const Bounds& box = view_.overview->bounds;
        packet.set(lane, Vec3(box.center().x() + x, box.center().y() - y, box.max().z()).cast<float>(), -Vec3f::UnitZ(),
                   0);
      } else {
        packet.set(lane, view_.camera.position.cast<float>(), (axes_ * Vec3(1, -x, -y)).cast<float>(), 0);
      }
    }
    const auto hits =
        faces_.trace(packet, firstLanes(kPacketSize), [&](const DrawnFaces::Hit& hit) { return isClear(hit); });
    std::array<Rgb, kPacketSize> colours;
    std::ranges::transform(hits, colours.begin(), [&](const auto& hit) -> Rgb {
      if (!hit) return view_.overview ? Rgb(0.02F, 0.04F, 0.1F) : Rgb::Zero();
      return colourAt(*hit).max(0.0F).min(1.0F);
    });

    for (int y = 0; y < kSamplesPerSide && top + y < view_.height; ++y) {
      for (int x = 0; x < kSamplesPerSide && left + x < view_.width; ++x) {
        const int lane = (y * kSide + x) * kSamplesPerSide;
        const Rgb mean = (colours[lane] + colours[lane + 1] + colours[lane + kSide] + colours[lane + kSide + 1]) / 4;
        Eigen::Array<uint8_t, 3, 1>::Map(&image.rgb[3 * (static_cast<size_t>(top + y) * view_.width + left + x)]) =
            (255 * mean.pow(1 / 2.2F) + 0.5F).cast<uint8_t>();
      }
    }
  }

 private:
  [[nodiscard]] const Texinfo& texinfoOf(const DrawnFaces::Hit& hit) const {
    return world_.texinfos[world_.faces[hit.face].texinfo];
  }

  /// Over the width of one of a pixel's samples.
  [[nodiscard]] Eigen::Array4f sample(const Picture& picture, const DrawnFaces::Hit& hit) const {
    // Blurring by the whole slant would smear a floor across as much as along.
    constexpr double kLeastCosine = 0.05;
    const Vec3 way = view_.overview ? Vec3::UnitZ() : Vec3(hit.point.cast<double>() - view_.camera.position);
    const double cosine = std::max(std::abs(way.normalized().dot(hit.normal.cast<double>())), kLeastCosine);
    const double units = pixel_ / kSamplesPerSide * way.norm() / std::sqrt(cosine);
    const Texinfo& texinfo = texinfoOf(hit);
    const Texture& texture = world_.textures[texinfo.texture];
    const Eigen::Array2d size(texture.width, texture.height);
    return mipmaps_.at(&picture).at(Eigen::Array2d(hit.texel.data()) / size,
                                    units * texinfo.texels[0].vector().norm() / size.x());
  }

  [[nodiscard]] bool isClear(const DrawnFaces::Hit& hit) const {
    if (view_.overview && view_.overview->hidden[hit.face]) return true;
    if (pictures_.empty()) return false;
    const MaterialPictures& material = pictures_[texinfoOf(hit).texture];
    return material.alpha == MaterialPictures::Alpha::CutOut && sample(*material.base, hit)[3] < material.cutOff;
  }

  [[nodiscard]] Rgb albedoAt(const DrawnFaces::Hit& hit) const {
    if (view_.lightOnly) return Rgb::Ones();
    const int texture = texinfoOf(hit).texture;
    if (pictures_.empty()) return world_.textures[texture].reflectivity;
    Rgb albedo = sample(*pictures_[texture].base, hit).head<3>();
    if (pictures_[texture].second && hit.blend > 0)
      albedo += hit.blend * (sample(*pictures_[texture].second, hit).head<3>() - albedo);
    return albedo;
  }

  [[nodiscard]] Rgb colourAt(const DrawnFaces::Hit& hit) const {
    if (hasAny(texinfoOf(hit).flags, SurfaceFlags::Sky)) return {0.3F, 0.5F, 0.85F};
    const Rgb albedo = view_.exposure * albedoAt(hit);
    // With no light at all, shading by direction still shows the shapes.
    if (!view_.isLit || world_.lighting(view_.range).luxels.empty())
      return albedo * (0.7F + 0.3F * hit.normal.dot(Vec3f(0.3F, 0.5F, 0.8F)));
    return albedo * (faces_.lightAt(hit, view_.range) + (view_.overview && !view_.lightOnly ? kOverviewFill : 0));
  }

  const World& world_;
  const View& view_;
  std::span<const MaterialPictures> pictures_;
  DrawnFaces faces_;

  double pixel_;  ///< Its width: in an overview, or else a unit from the camera.
  Eigen::Matrix3d axes_ = rotationOf(view_.camera.angles);
  std::map<const Picture*, Mipmaps> mipmaps_;
};

}  // namespace

std::optional<Camera> spawnCamera(const World& world) {
  for (const std::string_view prefix : {"info_player_start", "info_player_", "info_survivor_position"}) {
    const auto spawn = std::ranges::find_if(
        world.entities, [&](const Entity& entity) { return entity.className().starts_with(prefix); });
    if (spawn == world.entities.end()) continue;
    return Camera{spawn->origin() + Vec3(0, 0, kEyeHeights.at(static_cast<size_t>(world.family))),
                  spawn->vector("angles").value_or(Vec3(0, spawn->number("angle").value_or(0), 0))};
  }
  return std::nullopt;
}

Image render(const World& world, const View& view, Runner& runner, std::span<const MaterialPictures> pictures) {
  const Renderer renderer(world, view, pictures);
  Image image{view.width, view.height, std::vector<uint8_t>(size_t{3} * view.width * view.height)};
  runner.forEach("pixels", (view.height + kSamplesPerSide - 1) / kSamplesPerSide, [&](int band) {
    for (int left = 0; left < view.width; left += kSamplesPerSide)
      renderer.drawBlock(left, band * kSamplesPerSide, image);
  });
  return image;
}

std::string encodePng(const Image& image) { return pngOf(image.width, image.height, 3, image.rgb.data()); }

}  // namespace mapc
