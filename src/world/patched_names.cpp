#include "world/patched_names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/text.h"

namespace mapc {
namespace {

constexpr std::string_view kBlendSuffix = "_wvt_patch";

/// Takes "_N" off the end so many times, or leaves the name alone.
bool dropNumbers(std::string_view& name, int count) {
  std::string_view rest = name;
  for (; count > 0; --count) {
    const size_t last = rest.rfind('_');
    if (last == std::string_view::npos || !parseInteger(rest.substr(last + 1))) return false;
    rest = rest.substr(0, last);
  }
  name = rest;
  return true;
}

}  // namespace

std::string cubemapPatchName(std::string_view map, std::string_view material, const Cubemap& cubemap) {
  return fmt::format("maps/{}/{}_{}", map, material, fmt::join(cubemap.origin, "_"));
}

std::string blendPatchName(std::string_view map, std::string_view material) {
  return fmt::format("maps/{}/{}{}", map, material, kBlendSuffix);
}

std::string cubemapTextureName(std::string_view map, const Cubemap& cubemap) {
  return fmt::format("maps/{}/c{}", map, fmt::join(cubemap.origin, "_"));
}

bool isCubemapFileName(std::string_view name) {
  if (!name.starts_with('c') || !name.ends_with(".vtf")) return false;
  name = name.substr(1, name.find('.') - 1);
  return dropNumbers(name, 2) && parseInteger(name);
}

std::string originalMaterialName(std::string_view name) {
  const std::string whole = contentPath(name);
  // A copy may be of a copy.
  for (std::string_view path = whole;;) {
    const size_t slash = path.find('/', 5);
    if (!path.starts_with("maps/") || slash == std::string::npos) return std::string(path);
    std::string_view inner = path.substr(slash + 1);
    if (inner.ends_with(kBlendSuffix)) {
      inner.remove_suffix(kBlendSuffix.size());
    } else if (!dropNumbers(inner, 3)) {
      return std::string(path);
    }
    path = inner;
  }
}

}  // namespace mapc
