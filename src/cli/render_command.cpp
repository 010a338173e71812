#include <fmt/format.h>

#include "cli/map_options.h"
#include "inspect/render.h"
#include "pipeline/opened_map.h"
#include "support/files.h"
#include "support/text.h"

namespace mapc {
namespace {

constexpr std::array kRenderOptions{
    Option{"o,output", "FILE", "write the PNG here (default: beside the map)"},
    Option{"camera", "\"X Y Z PITCH YAW\"", "look from here (default: the first spawn point)"},
    Option{"overview", nullptr, "look straight down on the whole map, through its ceilings"},
    Option{"below", "Z", "leave out of the overview all that is above this height"},
    Option{"width", "N", "in pixels (default: 1280)"},
    Option{"height", "N", "in pixels (default: 720, or for an overview as its shape needs)"},
    Option{"fov", "DEGREES", "the view's width (default: 90)"},
    Option{"exposure", "X", "multiply the light by this (default: 1)"},
    Option{"light-only", nullptr, "draw every surface white"},
    Option{"no-light", nullptr, "draw every surface at full brightness"},
    Option{"no-textures", nullptr, "draw every surface in its mean colour"},
    Option{"hdr", nullptr, "draw the HDR light of a map that has both"},
    kGameOption,
    kWadPathOption,
    kThreadsOption,
};

std::optional<Camera> givenCamera(const CommandLine& line) {
  const std::optional<std::string> text = line.text("camera");
  if (!text) return std::nullopt;
  std::array<double, 6> numbers{};
  if (parseNumbers(*text, numbers).value_or(0) < 3 || Vec3(numbers.data()).norm() > 1e6) {
    throw UsageError("--camera takes \"X Y Z\" or \"X Y Z PITCH YAW\"");
  }
  return Camera{Vec3(numbers.data()), Vec3(numbers.data() + 3)};
}

/// Finer than a picture of the usual size shows, but from very near.
constexpr int kMostTextureSide = 512;

void frameOverview(const CommandLine& line, const World& world, View& view) {
  view.overview = overviewOf(world, line.number("below", -1e6, 1e6));
  if (!view.overview) throw MapError("no-camera", "there is no floor to look down on", {line.file().string()});
  const Vec3 sizes = view.overview->bounds.sizes();
  const auto side = [&](int other, double ratio) {
    return static_cast<int>(std::clamp(std::round(other * ratio), 1.0, 16384.0));
  };
  if (!line.has("width") && (line.has("height") || sizes.y() > sizes.x())) {
    if (!line.has("height")) view.height = view.width;
    view.width = side(view.height, sizes.x() / sizes.y());
  } else if (!line.has("height")) {
    view.height = side(view.width, sizes.y() / sizes.x());
  }
  const double pixel = view.overview->pixelSize(view.width, view.height);
  const Vec3 middle = view.overview->bounds.center();
  fmt::print("the top left corner is at x {:g}, y {:g}, and a pixel is {:g} units\n",
             middle.x() - pixel * view.width / 2, middle.y() + pixel * view.height / 2, pixel);
}

}  // namespace

Syntax renderSyntax() { return {"level.bsp", kRenderOptions}; }

int runRender(Arguments arguments) {
  const std::optional<CommandLine> line = CommandLine::parse(arguments, renderSyntax());
  if (!line) return 0;
  View view;
  view.width = line->integer("width", 1, 16384).value_or(view.width);
  view.height = line->integer("height", 1, 16384).value_or(view.height);
  view.fieldOfView = line->number("fov", 1, 170).value_or(view.fieldOfView);
  view.exposure = static_cast<float>(line->number("exposure", 0, 1e6).value_or(view.exposure));
  view.lightOnly = line->has("light-only");
  view.isLit = !line->has("no-light");
  const std::filesystem::path usual = std::filesystem::path(line->file()).replace_extension(".png");
  const std::filesystem::path output = line->output("output", ".png", usual).value_or(usual);
  std::optional<Camera> camera = givenCamera(*line);
  if (line->has("overview") && (camera || line->has("fov")))
    throw UsageError("--overview does not go with --camera or --fov");
  if (line->has("below") && !line->has("overview")) throw UsageError("--below goes with --overview");

  const bool isTextured = !line->has("no-textures");
  OpenedMap map(mapOptionsOf(*line), line->threads(),
                isTextured ? OpenedMap::Pictures::Wanted : OpenedMap::Pictures::Unwanted);
  const World& world = map.world;
  if (line->has("overview")) {
    frameOverview(*line, world, view);
  } else {
    if (!camera) camera = spawnCamera(world);
    if (!camera) throw MapError("no-camera", "the map has no spawn point; give --camera", {line->file().string()});
    view.camera = *camera;
  }
  view.range = map.rangeToShow(line->has("hdr"));
  std::vector<MaterialPictures> pictures;
  if (isTextured)
    pictures = PictureShelf(world, map.job.game.content, kMostTextureSide, map.job.diagnostics()).ofWorld();
  showProblems(map.job.diagnostics());
  writeFileAtomically(output, encodePng(render(world, view, map.runner, pictures)));
  fmt::print("wrote {}\n", output.string());
  return 0;
}

}  // namespace mapc
