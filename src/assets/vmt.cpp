#include "assets/vmt.h"

#include <fmt/format.h>

#include <algorithm>

#include "assets/key_values.h"
#include "support/diagnostics.h"
#include "support/input_limits.h"
#include "support/text.h"

namespace mapc {
namespace {

/// For a condition in lower case, such as "gpu>=1" or "!gameconsole".
bool holdsOnFastPc(std::string_view condition) {
  const bool isNegated = condition.starts_with('!');
  condition.remove_prefix(isNegated ? 1 : 0);
  return isNegated != (condition.starts_with("gpu>") || condition == "pc" || condition == "hdr" || condition == "srgb");
}

void take(const KeyValue* block, Vmt& vmt) {
  if (block == nullptr) return;
  for (const KeyValue& pair : block->children) {
    if (!pair.isBlock) vmt.parameters[lowerCase(pair.key)] = pair.value;
  }
  for (const KeyValue& child : block->children) {
    const std::string key = lowerCase(child.key);
    const size_t mark = key.find('?');
    if (child.isBlock && key.starts_with("gpu>")) take(&child, vmt);
    if (!child.isBlock && mark != std::string::npos && holdsOnFastPc(key.substr(0, mark)))
      vmt.parameters[key.substr(mark + 1)] = child.value;
  }
}

void merge(const KeyValue& from, VmtBlock& into) {
  for (const KeyValue& child : from.children) {
    if (child.isBlock) {
      merge(child, into.blocks.emplace_back(VmtBlock{std::string(child.key), {}, {}}));
    } else {
      const std::string key = lowerCase(child.key);
      std::erase_if(into.pairs, [&](const auto& pair) { return pair.first == key; });
      into.pairs.emplace_back(key, child.value);
    }
  }
}

std::optional<Vmt> readVmt(const std::string& path, const FileReader& read, int depth) {
  const std::optional<std::string> text = read(path);
  if (!text) return std::nullopt;
  const KeyValue root = parseKeyValues(*text, path, KeyValueSyntax::Loose);
  const auto body = std::ranges::find_if(root.children, &KeyValue::isBlock);
  if (body == root.children.end()) throw MapError("bad-asset", "the material names no shader", {path});
  if (!body->isBlockNamed("patch")) {
    Vmt vmt{lowerCase(body->key), {}};
    take(&*body, vmt);
    merge(*body, vmt.body);
    // Parameters for the graphics cards of today may be in a block of their own.
    for (const std::string& name : {std::string(">=dx90"), vmt.shader + "_dx9"}) take(body->block(name), vmt);
    return vmt;
  }
  if (depth == kDeepestPatch) throw MapError("bad-asset", "patch materials include each other", {path, body->line});
  const std::string included(body->text("include"));
  std::optional<Vmt> vmt = readVmt(included, read, depth + 1);
  if (!vmt)
    throw MapError("bad-asset", fmt::format("the patch includes '{}', which is missing", included), {path, body->line});
  for (const KeyValue* changes : {body->block("insert"), body->block("replace")}) {
    take(changes, *vmt);
    if (changes != nullptr) merge(*changes, vmt->body);
  }
  return vmt;
}

}  // namespace

std::string_view Vmt::text(std::string_view key) const {
  const auto found = parameters.find(key);
  return found == parameters.end() ? std::string_view() : found->second;
}

bool Vmt::isOn(std::string_view key) const {
  // As in the game, whatever follows the number does not count. A comment may be hard against it.
  const std::string_view value = text(key);
  return parseNumber(value.substr(0, value.find_first_of("/,;"))).value_or(0) != 0 || equalIgnoringCase(value, "true");
}

std::string materialNameOf(std::string_view text) {
  std::string name = contentPath(text);
  if (name.ends_with(".vmt")) name.resize(name.size() - 4);
  return name;
}

std::optional<Vmt> loadVmt(std::string_view name, SearchPaths& content) {
  return loadVmt(name, [&](std::string_view path) { return content.read(path); });
}

std::optional<Vmt> loadVmt(std::string_view name, const FileReader& read) {
  return readVmt(fmt::format("materials/{}.vmt", name), read, 0);
}

}  // namespace mapc
