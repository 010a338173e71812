#include "assets/rad_file.h"

#include <fmt/format.h>

#include "assets/untidy_text.h"
#include "assets/vmt.h"
#include "support/text.h"

namespace mapc {

namespace {

/// Red, green, blue and brightness.
std::optional<Eigen::Array4d> colourOf(std::span<const double> numbers) {
  if (numbers.size() == 1) return Eigen::Array4d(numbers[0], numbers[0], numbers[0], 255);
  if (numbers.size() < 3) return std::nullopt;
  return Eigen::Array4d(numbers[0], numbers[1], numbers[2], numbers.size() > 3 ? numbers[3] : 255);
}

/// Of eight numbers, the four for one dynamic range.
std::vector<double> numbersIn(std::string_view text, DynamicRange range) {
  std::vector<double> numbers(8);
  numbers.resize(parseNumbers(text, numbers).value_or(0));
  if (numbers.size() == 8 && range == DynamicRange::High) numbers.erase(numbers.begin(), numbers.begin() + 4);
  return numbers;
}

/// DOS ended a file with the last of these.
constexpr std::string_view kSpace = " \t\x1A";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kSpace)));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

/// Removes the first word from a trimmed line. Quotes hold a name with spaces together.
std::string_view takeWord(std::string_view& line) {
  const size_t quoted = line.starts_with('"') ? line.find('"', 1) + 1 : 0;
  const std::string_view word = line.substr(0, quoted > 0 ? quoted : line.find_first_of(kSpace));
  line = trimmed(line.substr(word.size()));
  return word;
}

}  // namespace

std::optional<Rgb> linearLightOf(std::span<const double> numbers) {
  const std::optional<Eigen::Array4d> colour = colourOf(numbers);
  if (!colour) return std::nullopt;
  const Eigen::Array4d held = colour->max(-1e6).min(1e6);
  return (held.head<3>() * held[3] / 255).max(-1e6).min(1e6).cast<float>();
}

std::optional<Rgb> parseLightColour(std::string_view text, DynamicRange range) {
  const std::optional<Eigen::Array4d> parsed = colourOf(numbersIn(text, range));
  if (!parsed) return std::nullopt;
  const Eigen::Array4d& colour = *parsed;
  if ((colour < 0).any()) return Rgb::Zero();
  const Rgb intensity = ((colour.head<3>() / 255).pow(2.2) * colour[3] / 255).cast<float>();
  // A light's falloff and HDR scale multiply this further, and it must stay finite.
  return (intensity <= 1e12F).all() ? std::optional(intensity) : std::nullopt;
}

std::string radNameOf(std::string_view name) {
  std::string path = contentPath(name.substr(0, name.find('.')));
  std::erase(path, '"');
  return path.starts_with("models/") ? path.substr(7) : path;
}

void addRadFile(std::string_view text, const std::string& file, DynamicRange range, RadRules& rules,
                Diagnostics& diagnostics, Family family) {
  text = plainText(text, file);
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(std::min<size_t>(text.size(), text.starts_with("\r\n") ? 2 : 1));
    // Files that were joined have a mark where each began.
    line = trimmed(withoutByteOrderMark(line.substr(0, line.find("//"))));

    const std::string prefix = lowerCase(line.substr(0, 4));
    if (prefix == "ldr:" || prefix == "hdr:") {
      if ((prefix == "hdr:") != (range == DynamicRange::High)) continue;
      line = trimmed(line.substr(prefix.size()));
    }
    const std::string_view name = takeWord(line);
    if (name.empty()) continue;
    if (const bool isNone = equalIgnoringCase(name, "noshadow");
        isNone || equalIgnoringCase(name, "forcetextureshadow")) {
      if (const std::string named = radNameOf(takeWord(line)); !named.empty())
        (isNone ? rules.withoutShadow : rules.withTextureShadows).push_back(named);
      continue;
    }
    if (const std::optional<Rgb> colour =
            family == Family::Source ? parseLightColour(line, range) : linearLightOf(numbersIn(line, range))) {
      std::string material(name);
      std::erase(material, '"');
      rules.glows[materialNameOf(material)] = *colour;
    } else if (hasDecimalComma(line)) {
      diagnostics.add(commaInNumbers(name, "the light", line, {file, number}));
    } else {
      diagnostics.warn("bad-texture-light", fmt::format("'{}' is not followed by \"r g b brightness\"", name),
                       {file, number});
    }
  }
}

}  // namespace mapc
