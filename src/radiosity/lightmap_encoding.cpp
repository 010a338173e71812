#include "radiosity/lightmap_encoding.h"

#include <algorithm>

namespace mapc {
namespace {

/// A switchable light that gives a face no more than this is not worth a lightmap.
constexpr float kFaintestStyle = 1.0F / 1024;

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

}  // namespace

EncodedLightmap encodeLightmap(const Receiver& receiver, const LuxelSamples& samples, Lightmap lightmap) {
  std::vector<StyleLayer>& layers = lightmap.layers;
  std::erase_if(layers, [](const StyleLayer& layer) { return layer.style != 0 && brightest(layer) < kFaintestStyle; });
  std::ranges::stable_sort(layers.begin() + 1, layers.end(), std::greater{}, brightest);
  EncodedLightmap encoded;
  encoded.lostStyles = layers.size() > kStylesPerFace;
  if (encoded.lostStyles) layers.erase(layers.begin() + kStylesPerFace, layers.end());

  encoded.light.firstLuxel = countOf(layers);
  encoded.luxels.reserve(layers.size() * (1 + layers.front().luxels.size()));
  encoded.luxels.resize(layers.size());
  for (size_t i = 0; i < layers.size(); ++i) {
    std::vector<Rgb>& luxels = layers[i].luxels;
    fillUnsampled(receiver, samples, luxels);
    const float floor = i == 0 ? receiver.minLight : 0;
    for (const Rgb& luxel : luxels) encoded.luxels.push_back(Rgbe::encode(kLuxelScale * luxel.max(floor)));
    encoded.luxels[layers.size() - 1 - i] =
        Rgbe::encode(kLuxelScale * medianOf(std::span(luxels).first(receiver.luxelCount())).max(floor));
    encoded.light.styles[i] = static_cast<uint8_t>(layers[i].style);
  }
  return encoded;
}

}  // namespace mapc
