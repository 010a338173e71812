#include "packing/packing.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "assets/model_header.h"
#include "assets/model_physics.h"
#include "assets/particle_file.h"
#include "lumps/pakfile.h"
#include "packing/file_references.h"
#include "packing/map_references.h"
#include "packing/origins.h"
#include "support/text.h"
#include "world/patched_names.h"

namespace mapc {
namespace {

using Kind = Reference::Kind;

/// Walks from the map to everything that it leads to. Stock files end the walk, since they name only stock files.
class Packer {
 public:
  Packer(std::string_view pakfile, SearchPaths& content, const PackOptions& options, Diagnostics& diagnostics)
      : options_(options),
        diagnostics_(diagnostics),
        origins_(content, options.mapName),
        entries_(readPakEntries(pakfile)) {
    for (size_t i = 0; i < entries_.size(); ++i) packed_.emplace(entries_[i].name, i);
    manifest_ =
        packed_.contains(kNamelessParticleManifest) ? kNamelessParticleManifest : particleManifestOf(options.mapName);
    for (const auto& [path, bytes] : options.added) {
      if (!offer(path, bytes))
        diagnostics.error("packed-differs", fmt::format("another '{}' is packed; --overwrite replaces it", path));
    }
  }

  void search(const World& world) {
    for (const Wants& wants : wantsOf(world, options_.mapName)) queue(wants.references, wants.wanter);
    References others;
    others.table(manifest_, References::kIfThere);
    for (const auto& [path, bytes] : options_.added) others.file(path);
    queue(others, {"the map"});
    // Names come after all files, any of which may define them.
    while (!files_.empty() || !names_.empty()) {
      std::deque<Want>& waiting = files_.empty() ? names_ : files_;
      const Want next = std::move(waiting.front());
      waiting.pop_front();
      if (!satisfy(next) && next.reference.isRequired) noteMissing(next);
    }
    completeManifest();
    for (const auto& [what, lack] : missing_) {
      const std::string more = lack.count > 1 ? fmt::format(" and {} more", lack.count - 1) : "";
      complain("missing-content", fmt::format("{} is missing; wanted by {}{}", what, lack.first.description, more),
               lack.first);
    }
  }

  /// Leaves the world alone where nothing has changed.
  std::vector<std::string> finish(World& world) && {
    if (changed_.empty()) return {};
    std::ranges::stable_sort(entries_, {}, &PakEntry::name);
    world.pakfile = writePakEntries(entries_);
    return {changed_.begin(), changed_.end()};
  }

 private:
  struct Want {
    Reference reference;
    Wanter wanter;
  };

  struct Lack {
    Wanter first;
    int count = 0;
  };

  void queue(const References& references, const Wanter& wanter) {
    for (const Reference& reference : references.all) {
      const bool isFile = reference.kind == Kind::File || reference.kind == Kind::Table;
      (isFile ? files_ : names_).push_back({reference, wanter});
    }
  }

  void complain(const char* code, std::string message, const Wanter& wanter) {
    diagnostics_.add({options_.isStrict ? Severity::Error : Severity::Warning, code, std::move(message), wanter.source,
                      wanter.place});
  }

  void noteMissing(const Want& want) {
    const Kind kind = want.reference.kind;
    const char* noun = kind == Kind::Effect       ? "the particle effect "
                       : kind == Kind::SoundEvent ? "the sound "
                       : kind == Kind::Soundscape ? "the soundscape "
                                                  : "";
    const std::string what = fmt::format("{}'{}'", noun, want.reference.names.front());
    ++missing_.try_emplace(what, Lack{want.wanter}).first->second.count;
  }

  bool satisfy(const Want& want) {
    const std::string& name = want.reference.names.front();
    switch (want.reference.kind) {
      case Kind::File:
      case Kind::Table:
        return std::ranges::any_of(want.reference.names, [&](const std::string& one) { return hasFile(one, want); });
      case Kind::Folder:
        wantMaterialsIn(containedPath(name).value_or(""), want.wanter);
        return true;
      case Kind::Effect:
        return effects_.contains(name) || hasEffect(name, want);
      case Kind::SoundEvent:
      case Kind::Soundscape:
        return tableEntries_.contains(name) || origins_.gameHasSound(name);
    }
    return false;
  }

  bool hasFile(const std::string& name, const Want& want) {
    const std::optional<std::string> path = containedPath(name);
    if (!path) return false;
    const auto [known, isNew] = isThere_.try_emplace({*path, want.reference.kind}, true);
    if (!isNew) return known->second;
    References named;
    try {
      known->second = take(*path, want, named);
    } catch (const MapError& error) {
      const int line = error.diagnostic().source.line;
      complain("bad-asset",
               fmt::format("cannot read '{}'{}, so what it names is not packed: {}", *path,
                           line > 0 ? fmt::format(" at line {}", line) : "", error.what()),
               want.wanter);
    }
    // The place stays that of the entity at the start of the chain.
    queue(named, {fmt::format("'{}'", *path), want.wanter.source, want.wanter.place});
    return known->second;
  }

  /// Returns whether the file is anywhere.
  bool take(const std::string& path, const Want& want, References& named) {
    const Wanter& wanter = want.wanter;
    if (std::ranges::any_of(options_.excluded, [&](const std::string& start) { return path.starts_with(start); }))
      return true;
    const Origins::Found found = options_.added.contains(path) ? Origins::Found{} : origins_.find(path);
    if (found.origin == Origin::Custom && !offer(path, found.bytes)) {
      if (path == manifest_) {
        follow(path, found.bytes, named);  // The packed one gains what this one lists.
      } else {
        diagnostics_.warn(
            "packed-differs",
            fmt::format("'{}' differs from the packed one, which stays; mapc pack --overwrite replaces it", path),
            wanter.source, wanter.place);
      }
    }
    if (const auto entry = packed_.find(path); entry != packed_.end()) {
      if (want.reference.kind == Kind::Table || namesOthers(path)) follow(path, entries_[entry->second].bytes(), named);
      return true;
    }
    if (found.origin == Origin::Override) {
      diagnostics_.warn("stock-override",
                        fmt::format("'{}' overrides a stock file, and is left out; mapc pack --add packs it", path),
                        wanter.source, wanter.place);
    } else if (found.origin == Origin::Outside) {
      complain("linked-outside", fmt::format("'{}' is left out, as a link leads out of the search paths to it", path),
               wanter);
    } else if (found.origin == Origin::LooseStock) {
      diagnostics_.note(
          "loose-stock",
          fmt::format("'{}' seems to come with the game, and is left out; mapc pack --add packs it", path),
          wanter.source, wanter.place);
    } else if (found.origin == Origin::Missing && path.starts_with("materials/maps/") && path.ends_with(".vmt")) {
      // A patched material that is gone cannot say what it included, but its name does.
      const size_t start = path.find('/') + 1;
      named.material(originalMaterialName(path.substr(start, path.rfind('.') - start)), References::kIfThere);
    }
    return found.origin != Origin::Missing;
  }

  void wantMaterialsIn(const std::string& folder, const Wanter& wanter) {
    if (!folder.starts_with("materials/")) return;
    References materials;
    for (const std::string& path : origins_.unpackagedIn(folder)) {
      if (path.ends_with(".vmt")) materials.file(path);
    }
    queue(materials, wanter);
  }

  /// Of a file that is packed, or would be.
  std::string ownBytesOf(const std::string& path) {
    const auto entry = packed_.find(path);
    return entry != packed_.end() ? entries_[entry->second].bytes() : origins_.find(path).bytes;
  }

  static bool namesOthers(std::string_view path) {
    return path.ends_with(".vmt") || path.ends_with(".mdl") || path.ends_with(".phy") || path.ends_with(".pcf") ||
           path.ends_with(".nut");
  }

  void follow(const std::string& path, const std::string& bytes, References& named) {
    if (path.ends_with(".vmt")) {
      scanMaterial(bytes, path, named);
    } else if (path.ends_with(".mdl")) {
      const std::string vtx = ownBytesOf(modelFileName(path, ".dx90.vtx"));
      scanModel(bytes, vtx.empty() ? ownBytesOf(modelFileName(path, ".vtx")) : vtx, path, named);
    } else if (path.ends_with(".phy")) {
      for (const std::string& gib : gibModelsOf(bytes)) named.model(gib);
    } else if (path.ends_with(".nut")) {
      scanScript(bytes, named);
    } else if (path.ends_with(".pcf")) {
      particleFiles_.insert(path);
      ParticleFile particles = readParticleFile(bytes);
      effects_.merge(particles.effects);
      for (const std::string& material : particles.materials) named.material(material);
      for (const std::string& model : particles.models) named.model(model);
    } else {
      const KeyValue root = parseKeyValues(bytes, path, KeyValueSyntax::Loose);
      for (const KeyValue& entry : root.children) tableEntries_.insert(contentPath(entry.key));
      scanTable(root, path, named);
    }
  }

  /// Looks for an effect that the map's manifest does not lead to.
  bool hasEffect(const std::string& name, const Want& parent) {
    if (!unlistedEffects_) findUnlistedEffects();
    const auto file = unlistedEffects_->find(name);
    if (file == unlistedEffects_->end()) return parent.reference.isRequired && origins_.gameHasEffect(name);
    return origins_.gameHasEffect(name) || hasFile(file->second, parent);
  }

  void findUnlistedEffects() {
    std::map<std::string, std::string>& files = unlistedEffects_.emplace();
    std::vector<std::string> paths;
    paths.reserve(packed_.size());
    for (const auto& [path, index] : packed_) paths.push_back(path);
    std::ranges::move(origins_.unpackagedIn("particles/"), std::back_inserter(paths));
    for (const std::string& path : paths) {
      if (!isLoadableParticleFile(path)) continue;
      try {
        const std::string bytes = ownBytesOf(path);
        if (bytes.empty()) continue;
        for (const std::string& effect : readParticleFile(bytes).effects) files.emplace(effect, path);
      } catch (const MapError& error) {
        diagnostics_.note("bad-asset", fmt::format("cannot look for effects in '{}': {}", path, error.what()));
      }
    }
  }

  /// The game passes over any other that a map's manifest lists.
  static bool isLoadableParticleFile(std::string_view path) {
    return path.ends_with(".pcf") && path.substr(0, path.rfind('/')) == "particles";
  }

  /// The game loads only the particle files that a manifest lists.
  void completeManifest() {
    std::erase_if(particleFiles_, [](const std::string& path) { return !isLoadableParticleFile(path); });
    if (particleFiles_.empty()) return;
    const auto entry = packed_.find(manifest_);
    const std::string old = entry != packed_.end() ? entries_[entry->second].bytes() : "";
    std::string lines;
    try {
      for (const KeyValue& block : parseKeyValues(old, manifest_, KeyValueSyntax::Loose).children) {
        for (const KeyValue& line : block.children) {
          particleFiles_.erase(listedPath(line.value));
          lines += fmt::format("\t\"{}\" \"{}\"\n", line.key, line.value);
        }
      }
    } catch (const MapError&) {
      return;  // It was reported when it was followed.
    }
    if (particleFiles_.empty()) return;
    for (const std::string& path : particleFiles_) lines += fmt::format("\t\"file\" \"!{}\"\n", path);
    put(PakEntry::of(manifest_, fmt::format("particles_manifest\n{{\n{}}}\n", lines)));
  }

  /// Returns false where a different file has the path and keeps it.
  bool offer(const std::string& path, const std::string& bytes) {
    PakEntry entry = PakEntry::of(path, bytes);
    if (const auto old = packed_.find(path); old != packed_.end()) {
      const PakEntry& kept = entries_[old->second];
      if (kept.size == entry.size && kept.checksum == entry.checksum) return true;
      if (!options_.overwrites) return false;
    }
    put(std::move(entry));
    return true;
  }

  void put(PakEntry entry) {
    changed_.insert(entry.name);
    const auto [place, isNew] = packed_.emplace(entry.name, entries_.size());
    (isNew ? entries_.emplace_back() : entries_[place->second]) = std::move(entry);
  }

  const PackOptions& options_;
  Diagnostics& diagnostics_;
  Origins origins_;
  std::vector<PakEntry> entries_;
  std::map<std::string, size_t> packed_;  ///< In entries_.
  std::set<std::string> changed_;
  std::string manifest_;

  std::deque<Want> files_;
  std::deque<Want> names_;
  std::map<std::pair<std::string, Kind>, bool> isThere_;  ///< For each path that has been wanted.
  std::map<std::string, Lack> missing_;
  std::set<std::string> tableEntries_;
  std::set<std::string> particleFiles_;
  std::set<std::string> effects_;                                      ///< Of those files.
  std::optional<std::map<std::string, std::string>> unlistedEffects_;  ///< The file of each.
};

}  // namespace

std::vector<std::string> packContent(World& world, SearchPaths& content, const PackOptions& options,
                                     Diagnostics& diagnostics) {
  Packer packer(world.pakfile, content, options, diagnostics);
  if (options.searches) packer.search(world);
  return std::move(packer).finish(world);
}

}  // namespace mapc
