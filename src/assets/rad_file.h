#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/diagnostics.h"
#include "world/family.h"
#include "world/lighting.h"

namespace mapc {

/// The intensity that "grey", "r g b" or "r g b brightness" stands for. Eight numbers give one per dynamic range.
std::optional<Rgb> parseLightColour(std::string_view text, DynamicRange range);

/// The first three forms as GoldSrc reads them: with no gamma, and in its own units.
std::optional<Rgb> linearLightOf(std::span<const double> numbers);

/// The light that materials give off, by their names as contentPath() gives them.
using TextureLights = std::map<std::string, Rgb>;

/// Adds the lines of a .rad file, which override earlier ones.
void addTextureLights(std::string_view text, const std::string& file, DynamicRange range, TextureLights& lights,
                      Diagnostics& diagnostics, Family family = Family::Source);

}  // namespace mapc
