#include "frontend/instance_names.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/input_limits.h"
#include "support/text.h"

namespace mapc {
namespace {

/// Hammer's value for a variable that the designer has not set.
constexpr std::string_view kUnset = "???";

/// The first word, and what follows the space after it, if there is one.
std::pair<std::string_view, std::optional<std::string_view>> splitWord(std::string_view text) {
  const size_t space = text.find(' ');
  if (space == std::string_view::npos) return {text, std::nullopt};
  return {text.substr(0, space), text.substr(space + 1)};
}

}  // namespace

NameFixup::NameFixup(const Entity& instance, int number) : instanceName_(instance.value("targetname")) {
  if (instanceName_.empty()) instanceName_ = instance.value("name");
  if (instanceName_.empty()) instanceName_ = fmt::format("InstanceAuto{}", number);
  requireAtMost(instanceName_.size(), kLongestName, "bytes in the instance's name", instance.source);
  const int style = parseInteger(instance.value("fixup_style")).value_or(0);
  if (style == 0) style_ = Style::Prefix;
  if (style == 1) style_ = Style::Postfix;
}

std::string NameFixup::operator()(std::string_view name) const {
  // '@' marks a name as global, and '!' begins the game's own, such as !player.
  if (style_ == Style::None || name.empty() || name.starts_with('@') || name.starts_with('!')) return std::string(name);
  return style_ == Style::Prefix ? fmt::format("{}-{}", instanceName_, name)
                                 : fmt::format("{}-{}", name, instanceName_);
}

InstanceVariables::InstanceVariables(const Entity& instance, const MapFile& file) : source_(instance.source) {
  for (const Entity::Pair& pair : instance.pairs) {
    // "$name value"
    const auto [name, value] = splitWord(pair.value);
    if (lowerCase(pair.key).starts_with("replace") && value && value != kUnset) add(name, *value);
  }
  for (const MapEntity& read : file.entities) {
    if (!read.entity.is("func_instance_parms")) continue;
    for (const Entity::Pair& pair : read.entity.pairs) {
      // "$name type default"
      const auto [name, rest] = splitWord(pair.value);
      const std::optional<std::string_view> value = splitWord(rest.value_or("")).second;
      if (lowerCase(pair.key).starts_with("parm") && value) add(name, *value);
    }
  }
  std::ranges::stable_sort(variables_, std::greater(), [](const Entity::Pair& each) { return each.key.size(); });
}

void InstanceVariables::add(std::string_view name, std::string_view value) {
  if (!name.empty()) variables_.push_back({std::string(name), std::string(value)});
}

void InstanceVariables::substitute(std::string& value) const {
  if (variables_.empty()) return;
  std::string result;
  for (std::string_view rest = value; !rest.empty();) {
    const auto found = std::ranges::find_if(variables_, [&](const Entity::Pair& variable) {
      return equalIgnoringCase(rest.substr(0, variable.key.size()), variable.key);
    });
    result += found == variables_.end() ? rest.substr(0, 1) : found->value;
    rest.remove_prefix(found == variables_.end() ? 1 : found->key.size());
    if (result.size() > value.size() + kMostSubstitutedBytes)
      throw MapError("bad-instance", fmt::format("its variables make a value of over {} bytes", kMostSubstitutedBytes),
                     source_);
  }
  value = std::move(result);
}

}  // namespace mapc
