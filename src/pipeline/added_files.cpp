#include "pipeline/added_files.h"

#include <fmt/format.h>

#include "combine/combine.h"
#include "lumps/pakfile.h"
#include "lumps/prop_light_files.h"
#include "lumps/vbsp.h"
#include "pipeline/short_list.h"
#include "support/files.h"
#include "world/patched_names.h"

namespace mapc {
namespace {

std::vector<PakEntry> filesOf(const std::filesystem::path& map, Diagnostics& diagnostics) {
  try {
    if (std::filesystem::is_regular_file(map) && readFile(map, 0, 4) == "VBSP")
      return readPakEntries(readVbspPakfile(readFile(map)));
  } catch (const MapError& error) {
    diagnostics.warn("dropped-files", fmt::format("nothing that was packed into the old BSP is kept: {}", error.what()),
                     {map.string()});
  }
  return {};
}

/// As compilers make it. No header reaches into the second half.
bool isBlackCubemap(const PakEntry& file) {
  const std::string vtf = file.bytes();
  return vtf.find_first_not_of('\0', vtf.size() / 2) == std::string::npos;
}

bool isPatchedMaterial(std::string_view file) {
  if (!file.ends_with(".vmt")) return false;
  const size_t start = file.find('/') + 1;
  const std::string_view material = file.substr(start, file.rfind('.') - start);
  return originalMaterialName(material) != material;
}

}  // namespace

void keepAddedFiles(World& world, const std::filesystem::path& oldMap, Job& job) {
  const std::vector<PakEntry> old = filesOf(oldMap, job.diagnostics());
  if (old.empty()) return;
  std::vector<PakEntry> files = readPakEntries(world.pakfile);
  std::map<std::string, size_t> places;
  for (size_t i = 0; i < files.size(); ++i) places[files[i].name] = i;
  const std::string own = fmt::format("materials/maps/{}/", job.options.mapName());
  const auto isDefault = [&](const PakEntry& file) { return file.name.starts_with(own + "cubemapdefault."); };
  // Until the game bakes it, a cubemap is a copy of the default one.
  const auto isUnbaked = [&](const PakEntry& file) {
    const auto isItsModel = [&](const PakEntry& other) { return other.checksum == file.checksum && isDefault(other); };
    return isBlackCubemap(file) || (!isDefault(file) && std::ranges::any_of(old, isItsModel));
  };

  std::vector<std::string> kept;
  std::vector<std::string> dropped;
  for (const PakEntry& file : old) {
    const auto place = places.find(file.name);
    const bool isOwn = file.name.starts_with(own);
    const bool isCubemap = isDefault(file) || (isOwn && isCubemapFileName(file.name.substr(own.size())));
    const bool isCompiled =
        (isOwn && isPatchedMaterial(file.name)) || propNumberIn(file.name) || isClusterFile(file.name);
    const bool isThere = place != places.end() && (!isCubemap || files[place->second].checksum == file.checksum);
    if (isCompiled || isThere || (isCubemap && isUnbaked(file))) continue;
    if (!job.options.reuses || (isCubemap && place == places.end())) {
      dropped.push_back(file.name);
      continue;
    }
    kept.push_back(file.name);
    const PakEntry& added = (isCubemap ? files[place->second] : files.emplace_back()) =
        PakEntry::of(file.name, file.bytes());
    if (const auto loose = isCubemap ? std::nullopt : job.game.content.read(file.name);
        loose && *loose != added.stored) {
      job.diagnostics().warn(
          "packed-differs",
          fmt::format("'{}' differs from the packed one, which stays; --pack replaces it", file.name));
    }
  }
  if (!kept.empty()) {
    world.pakfile = writePakEntries(files);
    job.diagnostics().note("kept-files",
                           fmt::format("kept from the old BSP, which --clean would not: {}", shortListOf(kept, 1)));
  }
  if (!dropped.empty()) {
    job.diagnostics().warn(
        "dropped-files",
        fmt::format("packed or baked into the old BSP, and not in the new: {}", shortListOf(dropped, 1)),
        {oldMap.string()});
  }
}

}  // namespace mapc
