#include "inspect/export/glb_builder.h"

#include <algorithm>
#include <sstream>

#include "support/indices.h"

namespace mapc {

using Json = nlohmann::json;

GlbBuilder::GlbBuilder() {
  model.asset.version = "2.0";
  model.asset.generator = "mapc";
  model.buffers.resize(1);
  model.samplers.resize(2);
  for (tinygltf::Sampler& sampler : model.samplers) sampler.magFilter = TINYGLTF_TEXTURE_FILTER_LINEAR;
  model.samplers[static_cast<size_t>(Wrap::Repeat)].minFilter = TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR;
  tinygltf::Sampler& clamped = model.samplers[static_cast<size_t>(Wrap::Clamp)];
  clamped.minFilter = TINYGLTF_TEXTURE_FILTER_LINEAR;
  clamped.wrapS = clamped.wrapT = TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE;
}

int GlbBuilder::addView(std::span<const std::byte> bytes, int target) {
  std::vector<unsigned char>& buffer = model.buffers.front().data;
  tinygltf::BufferView& view = model.bufferViews.emplace_back();
  view.buffer = 0;
  view.byteOffset = buffer.size();
  view.byteLength = bytes.size();
  view.target = target;
  buffer.resize((buffer.size() + bytes.size() + 3) / 4 * 4);
  std::memcpy(buffer.data() + view.byteOffset, bytes.data(), bytes.size());
  return countOf(model.bufferViews) - 1;
}

int GlbBuilder::addAttribute(std::span<const float> numbers, int width) {
  tinygltf::Accessor accessor;
  accessor.bufferView = addView(std::as_bytes(numbers), TINYGLTF_TARGET_ARRAY_BUFFER);
  accessor.componentType = TINYGLTF_COMPONENT_TYPE_FLOAT;
  accessor.type = std::array{TINYGLTF_TYPE_SCALAR, TINYGLTF_TYPE_VEC2, TINYGLTF_TYPE_VEC3}.at(width - 1);
  accessor.count = numbers.size() / width;
  accessor.minValues = accessor.maxValues = {numbers.begin(), numbers.begin() + width};
  for (size_t i = 0; i < numbers.size(); ++i) {
    accessor.minValues[i % width] = std::min<double>(accessor.minValues[i % width], numbers[i]);
    accessor.maxValues[i % width] = std::max<double>(accessor.maxValues[i % width], numbers[i]);
  }
  model.accessors.push_back(std::move(accessor));
  return countOf(model.accessors) - 1;
}

int GlbBuilder::addIndices(std::span<const uint32_t> indices) {
  tinygltf::Accessor accessor;
  accessor.bufferView = addView(std::as_bytes(indices), TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
  accessor.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
  accessor.type = TINYGLTF_TYPE_SCALAR;
  accessor.count = indices.size();
  model.accessors.push_back(std::move(accessor));
  return countOf(model.accessors) - 1;
}

int GlbBuilder::addTexture(const std::string& name, std::string_view png, Wrap wrap) {
  tinygltf::Image& image = model.images.emplace_back();
  image.name = utf8Of(name);
  image.mimeType = "image/png";
  image.bufferView = addView(std::as_bytes(std::span(png)), 0);
  tinygltf::Texture& texture = model.textures.emplace_back();
  texture.source = countOf(model.images) - 1;
  texture.sampler = static_cast<int>(wrap);
  return countOf(model.textures) - 1;
}

std::string GlbBuilder::bytes() {
  if (model.buffers.front().data.size() > std::numeric_limits<int32_t>::max())
    throw std::length_error("the level is too large for a .glb file; lower --texture-size");
  // The format has no empty buffers.
  if (model.bufferViews.empty()) model.buffers.clear();
  tinygltf::TinyGLTF writer;
  std::ostringstream out;
  if (!writer.WriteGltfSceneToStream(&model, out, false, true))
    throw std::runtime_error("the glTF could not be written");
  return std::move(out).str();
}

std::string utf8Of(const std::string& text) {
  return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
}

tinygltf::Value extrasOf(const Json& json) {
  if (json.is_boolean()) return tinygltf::Value(json.get<bool>());
  if (json.is_number_integer()) return tinygltf::Value(json.get<int>());
  if (json.is_number()) return tinygltf::Value(json.get<double>());
  if (json.is_string()) return tinygltf::Value(utf8Of(json));
  if (json.empty()) return {};
  if (json.is_array()) {
    tinygltf::Value::Array items;
    for (const Json& item : json) items.push_back(extrasOf(item));
    return tinygltf::Value(std::move(items));
  }
  tinygltf::Value::Object members;
  for (const auto& [key, value] : json.items()) members.emplace(utf8Of(key), extrasOf(value));
  return tinygltf::Value(std::move(members));
}

}  // namespace mapc
