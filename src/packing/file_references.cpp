#include "packing/file_references.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "assets/model_mesh.h"
#include "support/text.h"

namespace mapc {
namespace {

/// Not a number, a vector, a transform or another parameter.
bool couldBeName(std::string_view value) {
  return !value.empty() && std::string_view("$[{").find(value.front()) == std::string_view::npos &&
         value.find_first_not_of("0123456789.,+-f \t") != std::string_view::npos && !value.starts_with("center ") &&
         !equalIgnoringCase(value, "true") && !equalIgnoringCase(value, "false");
}

/// Shaders come and go with games and mods, so a key that is not known to name a texture is tried as one.
void scanParameter(const KeyValue& pair, References& out) {
  const std::string name = lowerCase(pair.key);
  const std::string_view key = std::string_view(name).substr(0, name.find_last_not_of("0123456789") + 1);
  const bool isForTools = key.starts_with('%') || key == "$surfaceprop";
  if (isForTools || !couldBeName(pair.value)) return;
  if (key == "include" || key.ends_with("material") || key == "$underwateroverlay") {
    out.material(pair.value);
    return;
  }
  constexpr std::array kTextureEndings{"texture", "map", "mask", "$detail", "$iris"};
  const bool isTexture = std::ranges::any_of(kTextureEndings, [&](const char* end) { return key.ends_with(end); });
  out.texture(pair.value, isTexture ? References::kRequired : References::kIfThere);
  if (key.ends_with("$envmap")) out.texture(fmt::format("{}.hdr", pair.value), References::kIfThere);
}

void scanParameters(const KeyValue& block, References& out) {
  for (const KeyValue& child : block.children) child.isBlock ? scanParameters(child, out) : scanParameter(child, out);
}

/// A door names its damaged forms, and any model may carry particle effects.
void scanModelKeys(const KeyValue& block, bool isDoor, References& out) {
  for (const KeyValue& child : block.children) {
    if (child.isBlockNamed("effect")) out.add(Reference::Kind::Effect, child.text("name"));
    if (isDoor && lowerCase(child.key).starts_with("damage")) out.model(child.value);
    scanModelKeys(child, isDoor || child.isBlockNamed("door_options"), out);
  }
}

std::set<int> drawnTextures(const ModelHeader& header) {
  std::set<int> slots;
  for (const ModelHeader::BodyPart& part : header.bodyParts) {
    for (const ModelHeader::Submodel& submodel : part) {
      for (const ModelHeader::Mesh& mesh : submodel) slots.insert(mesh.material);
    }
  }
  std::set<int> textures;
  for (const std::vector<int>& skin : header.skins) {
    for (int slot = 0; slot < countOf(skin); ++slot) {
      if (slots.contains(slot)) textures.insert(skin[slot]);
    }
  }
  return textures;
}

/// Where the text that starts with the quote at `start` ends.
size_t closingQuote(std::string_view code, size_t start) {
  const bool isVerbatim = start > 0 && code[start - 1] == '@';
  size_t at = start + 1;
  while (at < code.size() && code[at] != code[start] && (isVerbatim || code[at] != '\n'))
    at += code[at] == '\\' && !isVerbatim ? 2 : 1;
  return std::min(at, code.size());
}

void scanScriptText(std::string_view before, std::string_view text, std::string_view after, References& out) {
  before = before.substr(0, before.find_last_not_of("( \t") + 1);
  const size_t next = after.find_first_not_of(" \t");
  const bool isPiece = before.ends_with('+') || (next != std::string_view::npos && after[next] == '+');
  const References::Need need = isPiece ? References::kIfThere : References::kRequired;
  if (before.ends_with("IncludeScript")) {
    out.script(text, need);
  } else if (before.ends_with("SetSkyboxTexture")) {
    out.sky(text, need);
  } else if (!out.anyAsset(text,
                           before.ends_with("Model") || before.ends_with("Sound") ? need : References::kIfThere)) {
    out.material(text, References::kIfThere);
    out.add(Reference::Kind::Effect, text, References::kIfThere);
  }
}

}  // namespace

void scanMaterial(std::string_view text, const std::string& path, References& out) {
  scanParameters(parseKeyValues(text, path, KeyValueSyntax::Loose), out);
}

void scanModel(std::string_view bytes, std::string_view vtx, const std::string& path, References& out) {
  for (const char* extension : {".vvd", ".dx90.vtx", ".vtx", ".dx80.vtx", ".sw.vtx", ".phy"})
    out.file(modelFileName(path, extension), References::kIfThere);
  const ModelHeader header = parseModelHeader(bytes);
  const std::set<int> drawn = drawnTextures(header);
  // A model of animations alone has neither.
  if (!drawn.empty()) {
    out.file(modelFileName(path, ".vvd"));
    out.firstOf({modelFileName(path, ".dx90.vtx"), modelFileName(path, ".vtx")});
  }
  if (header.animationFile.ends_with(".ani")) out.file(header.animationFile);
  for (const std::string& included : header.includedModels) out.model(included);
  const auto want = [&](const std::string& texture, References::Need need) {
    std::vector<std::string> places;
    places.reserve(header.textureFolders.size());
    for (const std::string& folder : header.textureFolders)
      places.push_back(fmt::format("materials/{}{}.vmt", folder, texture));
    out.firstOf(std::move(places), need);
  };
  for (int texture = 0; texture < countOf(header.textures); ++texture)
    want(header.textures[texture], drawn.contains(texture) ? References::kRequired : References::kIfThere);
  scanModelKeys(parseKeyValues(header.keyValues, path, KeyValueSyntax::Loose), false, out);
  for (const std::string& texture : replacementTexturesOf(vtx)) want(texture, References::kIfThere);
}

void scanTable(const KeyValue& block, const std::string& path, References& out) {
  for (const KeyValue& child : block.children) {
    const std::string key = lowerCase(child.key);
    if (child.isBlock) {
      scanTable(child, path, out);
    } else if (key == "#base" || key == "#include") {
      out.table(fmt::format("{}{}", path.substr(0, path.rfind('/') + 1), child.value));
    } else if (key == "file") {
      out.anyAsset(listedPath(child.value));
    } else if (key == "image") {
      out.material(fmt::format("vgui/{}", child.value), References::kIfThere);
    } else if (key == "material") {
      out.material(child.value, References::kIfThere);
    } else {
      out.anyAsset(child.value, key == "wave" ? References::kRequired : References::kIfThere);
    }
  }
}

void scanScript(std::string_view code, References& out) {
  for (size_t at = 0; at < code.size(); ++at) {
    const std::string_view rest = code.substr(at);
    if (rest.starts_with("//") || rest.starts_with('#')) {
      at = std::min(code.find('\n', at), code.size());
    } else if (rest.starts_with("/*")) {
      at = std::min(code.find("*/", at + 2), code.size()) + 1;
    } else if (rest.starts_with('"') || rest.starts_with('`') || rest.starts_with('\'')) {
      // An output cannot hold a quote, so code in one has backticks instead.
      const size_t end = closingQuote(code, at);
      scanScriptText(code.substr(0, at), code.substr(at + 1, end - at - 1), code.substr(std::min(end + 1, code.size())),
                     out);
      at = end;
    }
  }
}

std::string listedPath(std::string_view value) { return contentPath(value.substr(value.starts_with('!') ? 1 : 0)); }

}  // namespace mapc
