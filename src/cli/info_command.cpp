#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/map_options.h"
#include "inspect/lump_directory.h"
#include "lumps/pakfile.h"
#include "lumps/prop_lumps.h"
#include "pipeline/opened_map.h"
#include "pipeline/usage.h"
#include "support/files.h"
#include "support/printable.h"

namespace mapc {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array kInfoOptions{
    Option{"json", nullptr, "print it all as JSON, with every entity's keys"},
    Option{"entities", nullptr, "list every entity's keys too"},
    kTargetOption,
    kGameOption,
};

Json lumpsOf(std::string_view bytes, const World& world) {
  Json lumps = Json::array();
  for (const LumpEntry& lump : lumpDirectoryOf(bytes, world)) {
    if (lump.bytes.empty()) continue;
    lumps.push_back({{"number", lump.number},
                     {"name", lumpNameOf(lump.number, world)},
                     {"offset", lump.offset},
                     {"bytes", lump.bytes.size()},
                     {"version", lump.version}});
  }
  for (const auto& [name, contents] : world.namedLumps)
    lumps.push_back({{"name", "BSPX " + name}, {"bytes", contents.size()}});
  return lumps;
}

Json visibilityOf(const World& world) {
  const BitMatrix& pvs = world.visibility.pvs;
  if (pvs.rows() == 0) return nullptr;
  int64_t visible = 0;
  for (int cluster = 0; cluster < pvs.rows(); ++cluster) visible += countBits(pvs[cluster]);
  return {{"clusters", pvs.rows()},
          {"mean_visible", std::round(10.0 * static_cast<double>(visible) / pvs.rows()) / 10}};
}

Json lightOf(const World& world) {
  Json light = Json::object();
  for (const DynamicRange range : {DynamicRange::Low, DynamicRange::High}) {
    const Lighting& lighting = world.lighting(range);
    if (!lighting.isBaked()) continue;
    std::set<int> styles;
    for (const FaceLight& face : lighting.faces)
      styles.insert(face.styles.begin(), face.styles.begin() + face.styleCount());
    light[range == DynamicRange::Low ? "ldr" : "hdr"] = {{"luxels", lighting.luxels.size()}, {"styles", styles}};
  }
  return light;
}

Json factsOf(OpenedMap& map) {
  const World& world = map.world;
  const std::string bytes = readFile(map.options.source);
  const auto cornerOf = [](const Vec3f& corner) { return placeOf(corner.cast<double>()); };
  Json facts{{"family", std::array{"source", "quake", "goldsrc"}.at(static_cast<size_t>(world.family))},
             {"format", world.version == kBsp2Version ? "BSP2" : fmt::format("BSP {}", world.version)},
             {"target", map.job.target().name},
             {"bytes", bytes.size()},
             {"compressed", world.isCompressed},
             {"bounds", {cornerOf(world.models.front().min), cornerOf(world.models.front().max)}},
             {"visibility", visibilityOf(world)},
             {"light", lightOf(world)},
             {"lumps", lumpsOf(bytes, world)}};
  for (const Usage& usage : usagesOf(world, map.job.target())) {
    facts["counts"][std::string(usage.what)] = usage.count;
    facts["limits"][std::string(usage.what)] = usage.limit;
  }
  // What is damaged in one of these does not hide the rest.
  const auto attempt = [&](const auto& read) {
    try {
      read();
    } catch (const MapError& error) {
      map.job.diagnostics().warn("damaged-file", error.what(), {map.options.source.string()});
    }
  };
  facts["packed_files"] = Json::array();
  attempt([&] {
    for (const PakEntry& entry : readPakEntries(world.pakfile))
      facts["packed_files"].push_back(
          {{"name", entry.name}, {"bytes", entry.size}, {"stored_bytes", entry.stored.size()}});
  });
  std::map<std::string, int> props;
  attempt([&] {
    for (const StaticProp& prop : readStaticProps(world)) ++props[prop.model];
  });
  facts["static_props"] = props;
  std::map<std::string, int> classes;
  Json entities = Json::array();
  for (const Entity& entity : world.entities) {
    ++classes[std::string(entity.className())];
    Json& pairs = entities.emplace_back(Json::array());
    for (const auto& [key, value] : entity.pairs) pairs.push_back(Json::array({key, value}));
  }
  facts["classes"] = classes;
  facts["entities"] = std::move(entities);
  return facts;
}

std::string textOf(const Json& value) { return printable(value.get<std::string>()); }

void printHead(const Json& facts, const std::string& file) {
  fmt::print("{}: {}{}, {} bytes\n", printable(file), textOf(facts["format"]),
             facts["compressed"] ? ", compressed" : "", facts["bytes"].get<int64_t>());
  const auto corner = [&](int which) {
    return fmt::format("{:g}", fmt::join(facts["bounds"][which].get<std::vector<double>>(), " "));
  };
  fmt::print("bounds: {} to {}\n", corner(0), corner(1));
  const Json& vis = facts["visibility"];
  fmt::print("visibility: {}\n", vis.is_null() ? "none"
                                               : fmt::format("{} clusters, each of which sees {} on average",
                                                             vis["clusters"].dump(), vis["mean_visible"].dump()));
  if (facts["light"].empty()) fmt::print("light: none\n");
  for (const auto& [range, light] : facts["light"].items()) {
    fmt::print("light: {} {} luxels, in styles {}\n", light["luxels"].dump(), range == "ldr" ? "LDR" : "HDR",
               fmt::join(light["styles"].get<std::vector<int>>(), " "));
  }
}

/// The commonest first.
void printTally(std::string_view title, const Json& tally) {
  std::vector<std::pair<int, std::string>> rows;
  int total = 0;
  for (const auto& [name, count] : tally.items()) total += rows.emplace_back(count.get<int>(), name).first;
  std::ranges::stable_sort(rows, std::greater{}, [](const auto& row) { return row.first; });
  if (total > 0) fmt::print("\n{}: {}\n", title, total);
  for (const auto& [count, name] : rows) fmt::print("{:>10} {}\n", count, printable(name));
}

void printTables(const Json& facts, bool listsEntities) {
  fmt::print("\nlumps, in bytes:\n");
  for (const Json& lump : facts["lumps"]) {
    fmt::print("{:>10} {:>2} {}\n", lump["bytes"].dump(), lump.contains("number") ? lump["number"].dump() : "",
               textOf(lump["name"]));
  }
  fmt::print("\nlimits of {} (--target sets another):\n", textOf(facts["target"]));
  for (const auto& [what, count] : facts["counts"].items()) {
    const int limit = facts["limits"][what];
    fmt::print("{:>10} of {:<9} {:>4.0f}% {}{}\n", count.dump(), limit, 100.0 * count.get<int>() / limit, what,
               count.get<int>() > limit ? ": too many" : "");
  }
  if (!facts["packed_files"].empty()) fmt::print("\npacked files, in bytes:\n");
  for (const Json& file : facts["packed_files"]) fmt::print("{:>10} {}\n", file["bytes"].dump(), textOf(file["name"]));
  printTally("static props", facts["static_props"]);
  printTally("entities", facts["classes"]);
  for (size_t i = 0; listsEntities && i < facts["entities"].size(); ++i) {
    fmt::print("\nentity {}\n", i);
    for (const Json& pair : facts["entities"][i]) fmt::print("  \"{}\" \"{}\"\n", textOf(pair[0]), textOf(pair[1]));
  }
}

}  // namespace

Syntax infoSyntax() { return {"level.bsp", kInfoOptions}; }

int runInfo(Arguments arguments) {
  const std::optional<CommandLine> line = CommandLine::parse(arguments, infoSyntax());
  if (!line) return 0;
  OpenedMap map(mapOptionsOf(*line), 1, OpenedMap::Pictures::Unwanted);
  const Json facts = factsOf(map);
  showProblems(map.job.diagnostics());
  if (line->has("json")) {
    // Maps are not always UTF-8, and JSON must be. In ASCII it holds no control character.
    fmt::print("{}\n", facts.dump(2, ' ', true, Json::error_handler_t::replace));
    return 0;
  }
  printHead(facts, line->file().string());
  printTables(facts, line->has("entities"));
  return 0;
}

}  // namespace mapc
