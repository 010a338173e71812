#include <fmt/format.h>
#include <fmt/ranges.h>

#include "dungeon/content.h"
#include "dungeon/level_text.h"
#include "dungeon/notation.h"
#include "world/displacement.h"

namespace mapc::dungeon {
namespace {

using Pairs = std::vector<Entity::Pair>;

class VmfWriter {
 public:
  explicit VmfWriter(const Dungeon& dungeon) : dungeon_(dungeon), notation_(dungeon) {}

  std::string write() && {
    block("versioninfo", {{"editorversion", "400"},
                          {"editorbuild", "0"},
                          {"mapversion", "1"},
                          {"formatversion", "100"},
                          {"prefab", "0"}});
    block("visgroups", {});
    block("viewsettings", {{"bSnapToGrid", "1"}, {"bShowGrid", "1"}, {"nGridSpacing", "16"}});
    open("world", {nextId(), {"mapversion", "1"}, {"classname", "worldspawn"}, {"maxpropscreenwidth", "-1"}});
    add(dungeon_.worldKeys);
    for (const Brush& brush : dungeon_.world) addSolid(brush);
    close();
    for (const Thing& thing : dungeon_.things) {
      open("entity", {nextId()});
      add(notation_.keysOf(thing));
      if (!thing.outputs.empty()) block("connections", thing.outputs);
      closeObject("220 30 220");
    }
    for (const Dungeon::Detail& detail : dungeon_.details) {
      open("entity", {nextId(), {"classname", "func_detail"}});
      for (const Brush& brush : detail.brushes) addSolid(brush);
      closeObject("0 180 0");
    }
    block("cameras", {{"activecamera", "-1"}});
    block("cordon", {{"mins", "(-1024 -1024 -1024)"}, {"maxs", "(1024 1024 1024)"}, {"active", "0"}});
    return std::move(text_);
  }

 private:
  Entity::Pair nextId() { return {"id", std::to_string(++lastId_)}; }

  void add(const Pairs& pairs) {
    for (const auto& [key, value] : pairs) text_ += fmt::format("{}\"{}\" \"{}\"\n", indent_, key, value);
  }

  void open(std::string_view name, const Pairs& pairs) {
    text_ += fmt::format("{0}{1}\n{0}{{\n", indent_, name);
    indent_ += '\t';
    add(pairs);
  }

  void close() {
    indent_.pop_back();
    text_ += indent_ + "}\n";
  }

  void block(std::string_view name, const Pairs& pairs) {
    open(name, pairs);
    close();
  }

  void closeObject(const char* colour) {
    block("editor", {{"color", colour}, {"visgroupshown", "1"}, {"visgroupautoshown", "1"}});
    close();
  }

  void addSolid(const Brush& brush) {
    open("solid", {nextId()});
    for (int side = 0; side < brush.sideCount(); ++side) {
      const auto [corners, axes] = notation_.of(brush, side);
      open("side", {{"id", std::to_string(++lastSideId_)},
                    {"plane", fmt::format("({})", fmt::join(corners, ") ("))},
                    {"material", textureOf(brush.surface, Family::Source)},
                    {"uaxis", fmt::format("[{} 0] 1", axes[0])},
                    {"vaxis", fmt::format("[{} 0] 1", axes[1])},
                    {"rotation", "0"},
                    {"lightmapscale", "16"},
                    {"smoothing_groups", "0"}});
      if (side == 0 && !brush.lifts.empty()) addDispinfo(brush);
      close();
    }
    closeObject("0 180 220");
  }

  void addRows(std::string_view name, int rows, int columns, const std::function<std::string(int)>& textOf) {
    open(name, {});
    for (int row = 0; row < rows; ++row) {
      std::vector<std::string> values;
      for (int column = 0; column < columns; ++column) values.push_back(textOf(row * columns + column));
      add({{fmt::format("row{}", row), fmt::format("{}", fmt::join(values, " "))}});
    }
    close();
  }

  void addDispinfo(const Brush& brush) {
    constexpr int kSide = sideOfPower(Brush::kPower);
    const auto always = [](const char* value) { return [value](int) { return value; }; };
    open("dispinfo", {{"power", std::to_string(Brush::kPower)},
                      {"startposition", fmt::format("[{}]", notation_.of(brush.cap.front()))},
                      {"flags", "0"},
                      {"elevation", "0"},
                      {"subdiv", "0"}});
    addRows("normals", kSide, kSide, always("0 0 1"));
    addRows("distances", kSide, kSide, [&](int vertex) { return std::to_string(brush.lifts[vertex]); });
    addRows("offsets", kSide, kSide, always("0 0 0"));
    addRows("offset_normals", kSide, kSide, always("0 0 1"));
    addRows("alphas", kSide, kSide, always("0"));
    addRows("triangle_tags", kSide - 1, 2 * (kSide - 1), always("9"));  // can be walked and built on
    block("allowed_verts", {{"10", "-1 -1 -1 -1 -1 -1 -1 -1 -1 -1"}});
    close();
  }

  const Dungeon& dungeon_;
  Notation notation_;
  std::string text_;
  std::string indent_;
  int lastId_ = 0;
  int lastSideId_ = 0;
};

}  // namespace

std::string vmfOf(const Dungeon& dungeon) { return VmfWriter(dungeon).write(); }

}  // namespace mapc::dungeon
