#pragma once

#include <tiny_gltf.h>

#include <nlohmann/json.hpp>
#include <span>

namespace mapc {

/// A glTF model with one buffer, and the ways to put things into that. Each returns the number of what it adds.
class GlbBuilder {
 public:
  GlbBuilder();

  tinygltf::Model model;

  /// `width` floats to a vertex, from 1 to 3.
  int addAttribute(std::span<const float> numbers, int width);
  int addIndices(std::span<const uint32_t> indices);

  enum class Wrap { Repeat, Clamp };
  /// One that is clamped is an atlas, and gets no mipmaps, which would mix its parts.
  int addTexture(const std::string& name, std::string_view png, Wrap wrap);

  [[nodiscard]] std::string bytes();

 private:
  int addView(std::span<const std::byte> bytes, int target);
};

/// Maps are not always UTF-8, and glTF must be.
std::string utf8Of(const std::string& text);
tinygltf::Value extrasOf(const nlohmann::json& json);

}  // namespace mapc
