#include "frontend/texture_shelf.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/bytes.h"
#include "support/text.h"
#include "world/miptex.h"
#include "world/palette.h"
#include "world/texels.h"

namespace mapc {
namespace {

/// Every player of the game or mod that each comes with has it.
constexpr std::array<std::string_view, 10> kStockWads{"halflife.wad", "liquids.wad", "xeno.wad", "decals.wad",
                                                      "cstrike.wad",  "cs_dust.wad", "tfc.wad",  "tfc2.wad",
                                                      "dmc.wad",      "opfor.wad"};

/// The last two rows of Quake's palette glow in the dark.
constexpr int kFirstFullbright = 224;

Texture chequered(const std::string& name, Family family) {
  // Quake takes a sky for two layers of this size, side by side.
  const bool isLayered = family == Family::Quake && name.starts_with("sky");
  Texture texture{name, Rgb::Constant(kOrdinaryReflectivity), isLayered ? 256 : 16, isLayered ? 128 : 16};
  texture.isEmbedded = texture.isStandIn = true;
  // Both are mid greys in Quake's palette, and this one's first row is like it.
  for (int level = 0; level < 4; ++level) {
    for (int t = 0; t < texture.height; t += 1 << level) {
      for (int s = 0; s < texture.width; s += 1 << level) texture.mips += ((s ^ t) & 8) == 0 ? '\6' : '\11';
    }
  }
  for (int index = 0; index < 256 && family == Family::GoldSrc; ++index)
    texture.palette.append(3, static_cast<char>(index % 16 * 16));
  return texture;
}

/// Engines stop at a name that starts as a frame's does, and goes on with no frame's number.
bool isFalseFrame(std::string_view name, Family family) {
  const bool startsAsFrame = name.starts_with('+') || (family == Family::GoldSrc && name.starts_with('-'));
  return startsAsFrame && name.find_first_of("0123456789abcdefghij") != 1;
}

/// Redraws a picture in the nearest colours of Quake's palette.
void repaint(Texture& texture, const std::string& palette) {
  using Palette = std::array<Colour, 256>;
  const auto all = ByteReader(palette).read<Palette>();
  const auto own = ByteReader(texture.palette).read<Palette>();
  const std::vector<Colour> plain(all.begin(), all.begin() + kFirstFullbright);
  std::array<char, 256> nearest{};
  for (size_t index = 0; index < nearest.size(); ++index)
    nearest[index] = static_cast<char>(nearestColour(plain, own[index]));
  if (texture.name.starts_with('{')) nearest[kHoleIndex] = static_cast<char>(kHoleIndex);
  for (char& index : texture.mips) index = nearest[static_cast<unsigned char>(index)];
}

}  // namespace

TextureShelf::TextureShelf(const WadSet& wads, Embedding embedding, const Target& target, Diagnostics& diagnostics)
    : palette_(wads.palette), embedding_(embedding), target_(target), diagnostics_(diagnostics) {
  for (const Wad& wad : wads.listed) wads_.push_back(&wad);
  // Of two textures with one name, Quake's tools take the later and GoldSrc's the earlier.
  if (target.family == Family::Quake) std::ranges::reverse(wads_);
  for (const Wad& wad : wads.spare) wads_.push_back(&wad);
}

/// Returns false where a picture from the other family's WAD needs a palette that is not to be had.
bool TextureShelf::convert(Texture& texture, const Wad& wad) const {
  const bool isForeign = wad.family() != target_.family;
  if (isForeign && palette_.empty()) return false;
  if (isForeign && wad.family() == Family::GoldSrc) repaint(texture, palette_);
  if (isForeign || wad.family() == Family::Quake) {
    texture.palette = palette_;
    measureReflectivity(texture);
  }
  const bool isStock = target_.family == Family::GoldSrc &&
                       std::ranges::count(kStockWads, lowerCase(wad.file().filename().string())) > 0;
  texture.isEmbedded = isForeign || embedding_ == Embedding::All || (embedding_ == Embedding::Custom && !isStock);
  return true;
}

std::optional<Texture> TextureShelf::find(const std::string& name, const SourceRef& source) {
  for (const Wad* wad : wads_) {
    try {
      std::optional<Texture> texture = wad->texture(name);
      if (!texture) continue;
      if (texture->width % 16 != 0 || texture->height % 16 != 0) {
        diagnostics_.error("bad-texture",
                           fmt::format("'{}' in {} is {} by {}, and the game loads only multiples of 16", name,
                                       wad->file().string(), texture->width, texture->height),
                           source);
      }
      if (!convert(*texture, *wad))
        throw MapError("bad-asset", "it is the other game's, and converting it takes Quake's palette: give --game");
      if (!texture->isEmbedded) referenced_.insert(wad);
      return texture;
    } catch (const MapError& error) {
      diagnostics_.warn("bad-asset", fmt::format("texture '{}' skipped: {}", name, error.what()),
                        {wad->file().string()});
    }
  }
  return std::nullopt;
}

Texture TextureShelf::fetch(const std::string& name, const SourceRef& source, bool isTool) {
  const std::string stored = name.substr(0, target_.limits.textureNameLength);
  std::optional<Texture> texture = find(name, source);
  if (!texture && stored != name) texture = find(stored, source);
  if (stored != name && !isTool)
    diagnostics_.warn("long-name", fmt::format("the texture '{}' is stored as '{}'", name, stored), source);
  if (isFalseFrame(name, target_.family)) {
    diagnostics_.error(
        "bad-texture",
        fmt::format("the game takes '{}' for a frame, and loads it only if 0 to 9 or a to j follows the {}", name,
                    name.front()),
        source);
  }
  if (!texture && !isTool) missing_.add(name, source);
  if (!texture) texture = chequered(stored, target_.family);
  texture->name = stored;
  return *std::move(texture);
}

std::vector<Texture> TextureShelf::otherFrames(const std::vector<std::string>& names, const SourceRef& source) {
  std::set<std::string> sets;
  for (const std::string& name : names) {
    if (name.starts_with('+') || target_.family == Family::GoldSrc) sets.insert(frameSetOf(name));
  }
  sets.erase("");
  std::vector<Texture> frames;
  for (const std::string& set : sets) {
    for (const char first : {'0', 'a'}) {
      // From the last frame down, so that a gap is known for one.
      std::optional<Texture> later;
      for (int frame = 9; frame >= 0; --frame) {
        const std::string name = fmt::format("{}{}{}", set.front(), static_cast<char>(first + frame), set.substr(1));
        const bool isUsed = std::ranges::count(names, name) > 0;
        if (std::optional<Texture> found = isUsed ? fetch(name, source, false) : find(name, source)) {
          later = std::move(found);
        } else if (later) {
          diagnostics_.warn("missing-frame", fmt::format("'{}' is in no WAD, so it repeats '{}'", name, later->name),
                            source);
          later->name = name;
          later->isEmbedded = true;
        }
        if (later && !isUsed) frames.push_back(*later);
      }
    }
  }
  return frames;
}

std::string TextureShelf::referencedWads() const {
  std::string list;
  for (const Wad* wad : wads_) {
    if (referenced_.contains(wad)) list += wad->file().filename().string() + ';';
  }
  return list;
}

void TextureShelf::reportMissing() const {
  missing_.warnOfAll("missing-materials", "textures in no WAD, and drawn as a grey chequer", diagnostics_);
}

}  // namespace mapc
