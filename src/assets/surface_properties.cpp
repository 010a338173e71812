#include "assets/surface_properties.h"

#include "assets/key_values.h"
#include "assets/untidy_text.h"
#include "support/text.h"

namespace mapc {

SurfaceProperties::SurfaceProperties(SearchPaths& content, Diagnostics& diagnostics) {
  const auto forEachBlock = [&](const std::string& path, const auto& visit) {
    try {
      const std::string text = content.read(path).value_or("");
      const KeyValue root = parseKeyValues(text, path, KeyValueSyntax::Loose);
      for (const KeyValue& block : root.children) visit(block, path);
    } catch (const MapError& error) {
      diagnostics.warn("bad-asset", error.what(), error.diagnostic().source);
    }
  };
  const auto define = [&](const KeyValue& block, const std::string& path) {
    const std::string name = lowerCase(block.key);
    SurfaceProperty property = find(block.text("base").empty() ? name : lowerCase(block.text("base")));
    for (const auto& [key, number] : {std::pair("density", &property.density), {"thickness", &property.thickness}}) {
      *number = parseNumber(block.text(key)).value_or(*number);
      if (hasDecimalComma(block.text(key)))
        diagnostics.add(commaInNumbers(name, key, block.text(key), {path, block.line}, {}, "which is ignored"));
    }
    known_[name] = property;
  };
  forEachBlock("scripts/surfaceproperties_manifest.txt", [&](const KeyValue& manifest, const std::string&) {
    for (const KeyValue& file : manifest.children) forEachBlock(std::string(file.value), define);
  });
}

SurfaceProperty SurfaceProperties::find(const std::string& name) const {
  const auto found = known_.find(name);
  return found != known_.end() ? found->second : known_.at("default");
}

}  // namespace mapc
