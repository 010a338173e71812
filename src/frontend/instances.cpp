#include "frontend/instances.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "assets/search_paths.h"
#include "frontend/entity_keys.h"
#include "frontend/instance_ids.h"
#include "frontend/instance_motion.h"
#include "frontend/message_places.h"
#include "frontend/prefabs.h"
#include "frontend/vmf.h"
#include "support/files.h"
#include "support/indices.h"
#include "support/input_limits.h"
#include "support/text.h"
#include "support/vectors.h"

// Instances are placed a level of nesting at a time. That is the order of Valve's compiler, on which the numbers of
// entities, models and unnamed instances depend, and it lets all the new files of a level be parsed at once.
namespace mapc {
namespace {

namespace fs = std::filesystem;

bool isInstance(const MapEntity& read) { return read.entity.is("func_instance"); }

size_t bytesOf(const WiredEntity& each) {
  size_t bytes = sizeof(each) + each.read.entity.source.file.size();
  for (const auto* pairs : {&each.read.entity.pairs, &each.outputs}) {
    for (const Entity::Pair& pair : *pairs) bytes += sizeof(pair) + pair.key.size() + pair.value.size();
  }
  for (const MapBrush& brush : each.read.brushes) {
    bytes += sizeof(brush);
    for (const MapSide& side : brush.sides)
      bytes += sizeof(side) + (side.sculpting ? side.sculpting->offsets.size() * sizeof(Vec3) : 0);
  }
  return bytes;
}

struct InstanceFile {
  fs::path path;
  std::optional<MapFile> map = {};  ///< Nothing where it could not be read.
  Diagnostics diagnostics = {};
};

/// The files that an instance is inside, the innermost first.
struct Nesting {
  const InstanceFile* file;
  const Nesting* outer;
};

/// A func_instance that has yet to be replaced.
struct Placement {
  WiredEntity instance;
  Eigen::Affine3d motion;
  const Nesting* nesting;
  const InstanceFile* file = nullptr;
};

class InstancePlacer {
 public:
  InstancePlacer(MapFile& map, const InstanceSetup& setup, const Target& target, Diagnostics& diagnostics)
      : map_(map),
        setup_(setup),
        target_(target),
        diagnostics_(diagnostics),
        fgd_(setup.fgd ? Fgd(*setup.fgd, setup.fgdFolders, diagnostics) : Fgd()),
        wiring_(target.instanceProxies, diagnostics) {}

  void run(Runner& runner) {
    std::vector<WiredEntity> own;
    for (MapEntity& read : map_.entities) own.emplace_back(std::move(read));
    ids_.add(own);
    const InstanceFile& top =
        files_.try_emplace(fs::weakly_canonical(map_.name), InstanceFile{map_.name}).first->second;
    const Nesting* nesting = &nestings_.emplace_back(Nesting{&top, nullptr});
    for (WiredEntity& each : own) {
      if (each.read.entity.is("worldspawn")) world_ = entities_.size();
      isInstance(each.read) ? enqueue(std::move(each), Eigen::Affine3d::Identity(), nesting)
                            : entities_.push_back(std::move(each));
    }

    for (int depth = 1; !pending_.empty(); ++depth) {
      if (depth > kDeepestNesting)
        refuse(pending_.front(), fmt::format("instances nest more than {} deep", kDeepestNesting));
      std::vector<Placement> level = std::exchange(pending_, {});
      readFiles(level, runner);
      for (const Placement& placement : level) {
        if (placement.file != nullptr && placement.file->map) place(placement, *placement.file->map);
      }
    }

    map_.entities.clear();
    const size_t firstMessage = diagnostics_.all().size();
    for (WiredEntity& each : entities_) {
      wiring_.resolve(each);
      map_.entities.push_back(std::move(each).joined());
    }
    addMissingPlaces(map_, firstMessage, diagnostics_);
  }

 private:
  [[noreturn]] static void refuse(const Placement& placement, const std::string& why) {
    throw MapError("bad-instance", why, placement.instance.read.entity.source, placeOf(placement.motion.translation()));
  }

  /// Files that each hold the next twice would fill any amount of memory.
  void charge(size_t bytes, const Placement& placement) {
    bytes_ += bytes;
    if (bytes_ > kMostPlacedBytes)
      refuse(placement, fmt::format("the instances unfold to over {} MiB", kMostPlacedBytes >> 20));
  }

  void enqueue(WiredEntity instance, const Eigen::Affine3d& outer, const Nesting* nesting) {
    const EntityKeys keys(instance.read.entity, diagnostics_);
    const Eigen::Affine3d motion = outer * Eigen::Translation3d(keys.vector("origin").value_or(Vec3::Zero())) *
                                   Eigen::Affine3d(gridRotationOf(keys.vector("angles").value_or(Vec3::Zero())));
    pending_.push_back({std::move(instance), motion, nesting});
  }

  /// Beside the map, in a maps folder above it, in the given folders, and beside the file that names it.
  std::optional<fs::path> find(const std::string& name, const fs::path& holder) {
    std::vector<fs::path> folders{setup_.mapFolder};
    for (fs::path above = fs::absolute(setup_.mapFolder).lexically_normal(); above.has_relative_path();
         above = above.parent_path()) {
      if (equalIgnoringCase(above.filename().string(), "maps")) folders.push_back(above);
    }
    folders.insert(folders.end(), setup_.folders.begin(), setup_.folders.end());
    folders.push_back(fs::absolute(holder).parent_path());
    const bool namesVmf = hasExtension(name, {".vmf"});
    for (const fs::path& folder : folders) {
      if (auto file = finder_.findFile(folder, namesVmf ? name : name + ".vmf")) return file;
    }
    return std::nullopt;
  }

  /// Null where there is none, which is reported.
  const InstanceFile* fileOf(const Placement& placement, std::vector<InstanceFile*>& unread) {
    const Entity& instance = placement.instance.read.entity;
    const Diagnostics::Place place = placeOf(placement.motion.translation());
    const std::string name(instance.value("file"));
    if (name.empty()) {
      diagnostics_.warn("bad-instance", "func_instance skipped: it names no file", instance.source, place);
      return nullptr;
    }
    const auto [known, isNewName] = named_.try_emplace({placement.nesting->file, name});
    if (const auto path = isNewName ? find(name, placement.nesting->file->path) : std::nullopt) {
      const auto [entry, isNewFile] = files_.try_emplace(fs::weakly_canonical(*path), InstanceFile{*path});
      if (isNewFile) unread.push_back(&entry->second);
      known->second = &entry->second;
    }
    if (known->second == nullptr) {
      diagnostics_.error("missing-instance",
                         fmt::format("'{}' was not found; --instance-path names more folders to look in", name),
                         instance.source, place);
    }
    for (const Nesting* nesting = placement.nesting; nesting != nullptr; nesting = nesting->outer) {
      if (nesting->file != known->second) continue;
      diagnostics_.error("bad-instance", fmt::format("'{}' is an instance inside itself", name), instance.source,
                         place);
      ringed_.insert(known->second);
    }
    return ringed_.contains(known->second) ? nullptr : known->second;
  }

  void readFiles(std::vector<Placement>& level, Runner& runner) {
    std::vector<InstanceFile*> unread;
    for (Placement& placement : level) placement.file = fileOf(placement, unread);
    runner.forEach("", countOf(unread), [&](int index) {
      InstanceFile& file = *unread[index];
      try {
        file.map = parseVmf(readFile(file.path), file.path.lexically_normal().string(), target_, file.diagnostics);
      } catch (const MapError& error) {
        file.diagnostics.add(error.diagnostic());
      }
    });
    for (InstanceFile* file : unread) {
      for (const Diagnostic& diagnostic : file->diagnostics.all()) diagnostics_.add(diagnostic);
      if (file->map) map_.adoptBrushesOf(*file->map);
    }
  }

  const KeyRoles& rolesOf(const Entity& entity) {
    return roles_.try_emplace(std::string(entity.className()), entity.className(), fgd_).first->second;
  }

  void renameKeys(std::vector<WiredEntity>& inside, const NameFixup& fixup) {
    const InstanceIds::Renumbering renumbering = ids_.add(inside);
    std::set<std::string> names;
    for (const WiredEntity& each : inside) names.insert(lowerCase(each.read.entity.value("targetname")));
    for (WiredEntity& each : inside) {
      Entity& entity = each.read.entity;
      if (entity.is("worldspawn")) continue;
      const KeyRoles& roles = rolesOf(entity);
      // Wiring goes by these names, whatever the FGD says.
      const bool isJunction = isInstance(each.read) || entity.is("func_instance_io_proxy");
      for (auto& [key, value] : entity.pairs) {
        const KeyRole role = isJunction && equalIgnoringCase(key, "targetname") ? KeyRole::Name : roles.of(key);
        if (role == KeyRole::Name || (role == KeyRole::PerhapsName && names.contains(lowerCase(value))))
          value = fixup(value);
        if (role == KeyRole::Sides) renumbering.applyToSides(value);
        if (role == KeyRole::Node) renumbering.applyToNode(value);
      }
      each.editOutputs([&](std::string& target, std::string_view input, std::string& parameter) {
        target = fixup(target);
        if (names.contains(lowerCase(parameter)) && takesName(input, fgd_)) parameter = fixup(parameter);
      });
    }
  }

  void place(const Placement& placement, const MapFile& file) {
    const Entity& instance = placement.instance.read.entity;
    const InstanceVariables variables(instance, file);
    std::vector<WiredEntity> inside;
    for (const MapEntity& read : file.entities) {
      if (read.entity.is("func_instance_parms")) continue;
      WiredEntity& each = inside.emplace_back(read);
      charge(bytesOf(each), placement);
      for (auto* pairs : {&each.read.entity.pairs, &each.outputs}) {
        for (Entity::Pair& pair : *pairs) {
          const size_t before = pair.value.size();
          try {
            variables.substitute(pair.value);
          } catch (const MapError& error) {
            refuse(placement, error.what());
          }
          charge(std::max(pair.value.size(), before) - before, placement);
        }
      }
    }
    if (count_ == kMostInstances) refuse(placement, fmt::format("there are over {} instances", kMostInstances));
    const NameFixup fixup(instance, ++count_);
    renameKeys(inside, fixup);
    wiring_.connect(placement.instance, fixup, inside);

    const Nesting* nesting = &nestings_.emplace_back(Nesting{placement.file, placement.nesting});
    for (WiredEntity& each : inside) {
      if (isInstance(each.read)) {
        enqueue(std::move(each), placement.motion, nesting);
        continue;
      }
      moveEntity(each.read, map_, rolesOf(each.read.entity), placement.motion, target_.family);
      if (!each.read.entity.is("worldspawn")) {
        entities_.push_back(std::move(each));
        continue;
      }
      MapEntity& world = entities_[world_].read;
      appendMoved(world.brushes, std::move(each.read.brushes));
      if (instance.value(kTopLevelKey) == "1") world.entity = file.worldspawn();
    }
  }

  MapFile& map_;
  const InstanceSetup& setup_;
  const Target& target_;
  Diagnostics& diagnostics_;
  Fgd fgd_;
  std::map<std::string, KeyRoles> roles_;
  CaselessFinder finder_;
  std::map<fs::path, InstanceFile> files_;
  std::map<std::pair<const InstanceFile*, std::string>, const InstanceFile*> named_;  ///< By who names it, and how.
  /// Those that are inside themselves. They are placed no more, as the ways through a tangle of rings are countless.
  std::set<const InstanceFile*> ringed_;
  std::deque<Nesting> nestings_;
  std::vector<Placement> pending_;
  InstanceIds ids_;
  InstanceWiring wiring_;
  std::vector<WiredEntity> entities_;
  size_t world_ = 0;
  size_t bytes_ = 0;
  int count_ = 0;
};

}  // namespace

bool hasInstances(const MapFile& map) { return std::ranges::any_of(map.entities, isInstance); }

void placeInstances(MapFile& map, const InstanceSetup& setup, const Target& target, Runner& runner,
                    Diagnostics& diagnostics) {
  std::erase_if(map.entities, [](const MapEntity& read) { return read.entity.is("func_instance_parms"); });
  if (hasInstances(map)) InstancePlacer(map, setup, target, diagnostics).run(runner);
}

}  // namespace mapc
