#include "inspect/export/atlas_images.h"

#include <set>

#include "inspect/export/axes.h"
#include "inspect/image_files.h"

namespace mapc {
namespace {

using Pixel = std::array<uint8_t, 4>;
using Luxel = LightmapLayout::Luxel;

/// One luxel beside a lamp would take the precision from all the others, so this share of them may be clipped,
constexpr double kClippedShare = 0.001;
/// but none that the older games can show.
constexpr float kNeverClipped = 4.6F;

float srgbOf(float linear) {
  return linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

class AtlasPainter {
 public:
  AtlasPainter(const LightmapLayout& layout, int page)
      : layout_(layout), page_(layout.atlas.pages[page]), luxels_(layout.luxelsOf(page)) {
    for (const Luxel& luxel : luxels_) steady_.push_back(lightAt(luxel, kNoStyle));
  }

  void paintLight(AtlasImages& images) const {
    images.hdr = radianceOf(steady_, page_.width);
    images.bias = Rgb::Constant(std::numeric_limits<float>::max());
    Rgb top = Rgb::Zero();
    std::vector<float> peaks;
    for (size_t i = 0; i < luxels_.size(); ++i) {
      if (luxels_[i].face < 0) continue;
      images.bias = images.bias.min(steady_[i]);
      top = top.max(steady_[i]);
      peaks.push_back(steady_[i].maxCoeff());
    }
    const auto brightestKept = peaks.begin() + static_cast<ptrdiff_t>(kClippedShare * countOf(peaks));
    std::ranges::nth_element(peaks, brightestKept, std::greater());
    images.scale = (top.min(std::max(*brightestKept, kNeverClipped)) - images.bias).max(1e-6F);
    images.colour =
        paint([&](size_t i) { return pixelOf(((steady_[i] - images.bias) / images.scale).unaryExpr(&srgbOf)); });
    images.occlusion = paint([&](size_t i) { return pixelOf(Rgb::Constant(steady_[i].mean())); });
  }

  [[nodiscard]] std::string paintDirections(std::span<const std::vector<Vec3f>> directions) const {
    const Eigen::Matrix3f axes = gltfAxes().cast<float>();
    return paint([&](size_t i) {
      const auto [face, number] = luxels_[i];
      return pixelOf(face < 0 ? Rgb::Constant(0.5F) : Rgb((axes * directions[face][number]).array() / 2 + 0.5F));
    });
  }

  [[nodiscard]] std::vector<AtlasImages::Mask> paintMasks() const {
    std::set<int> styles;
    for (const auto& [face, number] : luxels_) {
      if (face >= 0 && number == 0) styles.insert(layout_.faces[face].styles.begin(), layout_.faces[face].styles.end());
    }
    std::vector<AtlasImages::Mask> masks;
    for (auto style = styles.lower_bound(LightStyle::kFirstSwitchable); style != styles.end();) {
      AtlasImages::Mask& mask = masks.emplace_back();
      std::vector<Rgb> shares(luxels_.size(), Rgb::Zero());
      for (int channel = 0; channel < 3 && style != styles.end(); ++channel, ++style)
        mask.lights.push_back({*style, fillChannel(*style, channel, shares)});
      mask.png = paint([&](size_t i) { return pixelOf(shares[i].unaryExpr(&srgbOf)); });
    }
    return masks;
  }

 private:
  [[nodiscard]] Rgb lightAt(const Luxel& luxel, int switchedOn) const {
    return luxel.face < 0 ? Rgb::Zero() : layout_.faces[luxel.face].lightAt(luxel.number, 0, switchedOn);
  }

  /// Returns the colour that a share of 1 stands for.
  Rgb fillChannel(int style, int channel, std::vector<Rgb>& shares) const {
    Eigen::Array3d total = Eigen::Array3d::Zero();
    float peak = 0;
    for (size_t i = 0; i < luxels_.size(); ++i) {
      if (luxels_[i].face < 0 || std::ranges::count(layout_.faces[luxels_[i].face].styles, style) == 0) continue;
      const Rgb added = lightAt(luxels_[i], style) - steady_[i];
      total += added.cast<double>();
      peak = std::max(peak, shares[i][channel] = added.mean());
    }
    if (peak <= 0) return Rgb::Zero();
    for (Rgb& share : shares) share[channel] /= peak;
    return (total / total.mean()).cast<float>() * peak;
  }

  template <class PixelAt>
  [[nodiscard]] std::string paint(const PixelAt& pixelAt) const {
    Picture picture{page_.width, page_.height, std::vector<Pixel>(luxels_.size())};
    for (size_t i = 0; i < luxels_.size(); ++i) picture.pixels[i] = pixelAt(i);
    return pngOf(picture);
  }

  const LightmapLayout& layout_;
  Atlas::Page page_;
  std::vector<Luxel> luxels_;
  std::vector<Rgb> steady_;
};

}  // namespace

AtlasImages imagesOf(const LightmapLayout& layout, int page, std::span<const std::vector<Vec3f>> directions) {
  const AtlasPainter painter(layout, page);
  AtlasImages images;
  painter.paintLight(images);
  images.direction = painter.paintDirections(directions);
  images.masks = painter.paintMasks();
  return images;
}

}  // namespace mapc
