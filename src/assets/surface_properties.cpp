#include "assets/surface_properties.h"

#include "assets/key_values.h"
#include "support/text.h"

namespace mapc {

SurfaceProperties::SurfaceProperties(SearchPaths& content, Diagnostics& diagnostics) {
  const auto forEachBlock = [&](const std::string& path, const auto& visit) {
    try {
      const std::string text = content.read(path).value_or("");
      const KeyValue root = parseKeyValues(text, path, KeyValueSyntax::Loose);
      for (const KeyValue& block : root.children) visit(block);
    } catch (const MapError& error) {
      diagnostics.warn("bad-asset", error.what(), error.diagnostic().source);
    }
  };
  const auto define = [&](const KeyValue& block) {
    const std::string name = lowerCase(block.key);
    SurfaceProperty property = find(block.text("base").empty() ? name : lowerCase(block.text("base")));
    property.density = parseNumber(block.text("density")).value_or(property.density);
    property.thickness = parseNumber(block.text("thickness")).value_or(property.thickness);
    known_[name] = property;
  };
  forEachBlock("scripts/surfaceproperties_manifest.txt", [&](const KeyValue& manifest) {
    for (const KeyValue& file : manifest.children) forEachBlock(std::string(file.value), define);
  });
}

SurfaceProperty SurfaceProperties::find(const std::string& name) const {
  const auto found = known_.find(name);
  return found != known_.end() ? found->second : known_.at("default");
}

}  // namespace mapc
