#include "radiosity/lightmap_encoding.h"

#include <algorithm>

namespace mapc {
namespace {

/// A switchable light that gives a face no more than this is not worth a lightmap.
constexpr float kFaintestStyle = 1.0F / 1024;

/// A style that adds less than this to a face's bytes is not missed.
constexpr float kMissedByte = 8;

float brightest(const StyleLayer& layer) {
  float most = 0;
  for (const Rgb& luxel : layer.luxels) most = std::max(most, luxel.maxCoeff());
  return most;
}

/// Channel by channel, of a few dozen luxels from all over the map.
Rgb medianOf(std::span<const Rgb> luxels) {
  constexpr size_t kEnough = 49;
  std::array<float, kEnough> values{};
  const size_t count = std::min(kEnough, luxels.size());
  Rgb median;
  for (int channel = 0; channel < 3; ++channel) {
    for (size_t i = 0; i < count; ++i) values[i] = luxels[(2 * i + 1) * luxels.size() / (2 * count)][channel];
    std::nth_element(values.begin(), values.begin() + count / 2, values.begin() + count);
    median[channel] = values[count / 2];
  }
  return median;
}

/// Whole numbers from 0 to 255.
Rgb bytesOf(Rgb light, const ToneCurve& tone, float maxLight) {
  if (light.maxCoeff() > maxLight) light *= maxLight / light.maxCoeff();
  // The upper bound keeps a power of it finite.
  light = (tone.scale * light).max(0.0F).min(1e6F);
  if (tone.exponent != 1) light = light.unaryExpr([&](float c) { return std::min(std::pow(c, tone.exponent), 1e6F); });
  light *= tone.white;
  if (light.maxCoeff() > tone.ceiling) light *= tone.ceiling / light.maxCoeff();
  // A level that should come out whole must not fall short by rounding.
  return (light + tone.rounding + 1e-3F).floor().min(tone.ceiling);
}

void applyTone(const ToneCurve& tone, float maxLight, std::vector<StyleLayer>& layers) {
  const std::vector<Rgb> steady =
      tone.stylesAreDifferences && layers.size() > 1 ? layers.front().luxels : std::vector<Rgb>();
  for (StyleLayer& layer : layers) {
    const auto cored = tone.faintestOfStyle.find(layer.style);
    const float faintest = cored != tone.faintestOfStyle.end() ? cored->second : 0;
    const bool isDifference = layer.style != 0 && tone.stylesAreDifferences;
    for (size_t i = 0; i < layer.luxels.size(); ++i) {
      Rgb& luxel = layer.luxels[i];
      if (luxel.maxCoeff() <= faintest) {
        luxel.setZero();
      } else if (isDifference) {
        luxel = (bytesOf(steady[i] + luxel, tone, maxLight) - layers.front().luxels[i]).max(0.0F);
      } else {
        luxel = bytesOf(luxel, tone, maxLight);
      }
    }
  }
}

}  // namespace

EncodedLightmap encodeLightmap(const Receiver& receiver, const std::optional<ToneCurve>& tone, Lightmap lightmap) {
  std::vector<StyleLayer>& layers = lightmap.layers;
  if (tone) applyTone(*tone, receiver.rules->maxLight, layers);
  std::erase_if(layers, [](const StyleLayer& layer) { return layer.style != 0 && brightest(layer) < kFaintestStyle; });
  std::ranges::stable_sort(layers.begin() + 1, layers.end(), std::greater{}, brightest);
  EncodedLightmap encoded;
  if (layers.size() > kStylesPerFace) {
    encoded.lostStyles = !tone || brightest(layers[kStylesPerFace]) >= kMissedByte;
    layers.erase(layers.begin() + kStylesPerFace, layers.end());
  }

  encoded.light.firstLuxel = tone ? 0 : countOf(layers);
  encoded.luxels.reserve(layers.size() * (1 + layers.front().luxels.size()));
  encoded.luxels.resize(encoded.light.firstLuxel);
  for (size_t i = 0; i < layers.size(); ++i) {
    const std::vector<Rgb>& luxels = layers[i].luxels;
    encoded.light.styles[i] = static_cast<uint8_t>(layers[i].style);
    if (tone) {
      for (const Rgb& luxel : luxels) {
        const Eigen::Array<uint8_t, 3, 1> bytes = luxel.cast<uint8_t>();
        encoded.luxels.push_back({{bytes[0], bytes[1], bytes[2]}, 0});
      }
    } else {
      for (const Rgb& luxel : luxels) encoded.luxels.push_back(Rgbe::encode(kLuxelScale * luxel));
      encoded.luxels[layers.size() - 1 - i] =
          Rgbe::encode(kLuxelScale * medianOf(std::span(luxels).first(receiver.luxelCount())));
    }
  }
  return encoded;
}

}  // namespace mapc
