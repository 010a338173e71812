#include "support/hints.h"

#include <algorithm>
#include <array>

namespace mapc {
namespace {

struct Hint {
  std::string_view code;
  std::string_view advice;
};

/// A hint must suit every message with its code; what suits only one belongs in that message.
constexpr auto kHints = std::to_array<Hint>({
    {"areaportal-leak", "Load the pointfile, and close the way round with world brushes or another areaportal."},
    {"bad-alignment", "Select the face, align its texture to the face, and give it a usual scale."},
    {"bad-areaportal", "Make the areaportal one brush that fills one opening between two sealed areas."},
    {"bad-asset", "Replace the file with a sound copy, or stop using it."},
    {"bad-brush", "Delete the brush and draw it again, with its corners on the grid."},
    {"bad-displacement", "Make the displacement again, on a side with four corners of a world brush."},
    {"bad-hull-shape", "Give each info_hullshape one brush, and the name that the zhlt_hull keys use."},
    {"bad-instance", "Check the func_instance's file, variables and outputs, and that none leads back to itself."},
    {"bad-light", "Correct or remove that key in the light's properties."},
    {"bad-number", "Correct the key: numbers have a decimal point, and spaces between them."},
    {"bad-occluder", "Put tools/toolsoccluder on the sides that should hide things, and split it at areaportals."},
    {"bad-overlay", "Check the overlay's material and render order, and pick its brush faces again."},
    {"bad-prefab", "Set _external_map to a .map file, and _external_map_classname to the class that it becomes."},
    {"bad-preset-file", "Name the editor's own file, or repair it."},
    {"bad-prop", "Correct the prop's keys; a model that may not be static needs a prop_dynamic or prop_physics."},
    {"bad-side", "Reset the side's texture alignment, or correct that line in a text editor."},
    {"bad-texture", "In a WAD editor, resize the texture to multiples of 16, or rename it, whichever is named."},
    {"bad-texture-light", "Write the line as a texture's name and then four numbers, such as: lamp 255 240 200 500."},
    {"cannot-add", "Check the path, and give each file one name in the game: --add NAME=FILE."},
    {"cannot-extract", "Extract into an empty folder; --list shows the names that the map holds."},
    {"cannot-read", "Check the file's name, and that you may read it."},
    {"cannot-remember", "Make the output folder writable, so that later builds can reuse this one."},
    {"cannot-write", "Check that the folder exists, is writable and has room, and that no program holds the file."},
    {"check-*", "Build the map again from its source; if mapc built this file, report the message as a bug."},
    {"comma-in-output", "Take the comma out of the output, or move the command into a script or .cfg file."},
    {"cordon", "Turn the cordon off, or delete the region brush, to build the whole map."},
    {"crowded-edge", "Move or delete displacements until only two share the edge."},
    {"damaged-file", "Get a fresh copy of the file, or build it again."},
    {"detail-thinned", "Lower the density of the %detailtype, or use its material on less ground."},
    {"disk-path", "Name the file as the game finds it, such as models/crate.mdl."},
    {"dropped-files", "Pack the files again with mapc pack, and run buildcubemaps in the game for cubemaps."},
    {"dungeon-exists", "Choose another name, or add --force."},
    {"dungeon-too-large", "Ask for fewer rooms, leave out --detail, --terrain or --rotate, or pick a roomier target."},
    {"earlier-step-failed", "Mend what the first step reported, and compile again from that step."},
    {"embed-lightmap", "Set zhlt_embedlightmapresolution to 1, 2, 4, 8 or 16, or remove zhlt_embedlightmap."},
    {"empty-entity", "Unhide or mend the entity's brushes, or delete it."},
    {"forced-sight", "Move the entity into open space, and let each info_portal target an info_leaf."},
    {"ignored-flag", "Remove the flag from the editor's compile settings; mapc build --help lists mapc's own."},
    {"instance-output", "Correct the output, so that it names the func_instance and an entity in its file."},
    {"leak", "Load the pointfile in the editor. Close any gap that it passes through, or move the entity inside."},
    {"leak-hole", "Close the hole with a plain world brush; detail, displacements and entities do not seal."},
    {"left-out", "Remove these from the map, or give the --target of a game that has them."},
    {"light-target", "Correct the name, or give it to the entity that is meant."},
    {"light-texture", "Correct the texture's name in the light, or put that texture on a face."},
    {"limit", "Simplify or remove some of what is named, or give the --target of a game with higher limits."},
    {"linked-outside", "If the file is yours, add its real folder to gameinfo.txt, or name it with mapc pack --add."},
    {"long-name", "Give the texture or material a shorter name."},
    {"long-value", "Shorten the value in the entity's properties."},
    {"misread-value", "Change the entity's key or value so that it neither starts with } nor ends with a backslash."},
    {"missing-content", "Correct the name, or put the file into the game's folder; --exclude passes over it."},
    {"missing-detail", "Check the material's %detailtype, and the detail file in the map's properties."},
    {"missing-frame", "Add the frame to a WAD, or number the frames without a gap."},
    {"missing-game", "Install that game, or correct the path in the file that mounts it."},
    {"missing-instance", "Correct the file's name, or add the folder that holds it with --instance-path."},
    {"missing-pictures", "Name the game's folder with --game; for Quake, that is id1."},
    {"missing-materials", "Check the names, and say where the content is with --game, or for WADs --wad-path."},
    {"missing-model", "Correct the model's path, or give the folder that holds it with --game."},
    {"missing-models", "Correct the models' paths, or give the game that has them with --game."},
    {"mixed-contents", "Put the liquid, clip or origin texture on all of the brush's sides, or on none."},
    {"needs-full-build", "Build again without any --only option."},
    {"needs-light", "Build again with --only-light."},
    {"needs-vis", "Build again with --only-vis as well."},
    {"no-brushes", "Add world brushes, or unhide them and save again."},
    {"no-camera", "Give --camera \"X Y Z PITCH YAW\"."},
    {"no-classname", "Give the entity a class, or delete it."},
    {"no-directions", "Export a BSP that still has its light entities, and give --game for its texture lights."},
    {"no-entities", "Place a player start inside the map, clear of the floor and walls."},
    {"no-fgd", "Give the game's FGD with --fgd, and keep the files that it includes beside it."},
    {"no-game", "Give the game's folder with --game: the one with gameinfo.txt, or such as id1 or valve."},
    {"no-luxel", "Light the map first, and point at a surface that is not sky or unlit."},
    {"no-lights", "Add a light or a light_environment."},
    {"no-lzma", "Leave out --compress."},
    {"no-model", "Set zhlt_usemodel to the name of an entity that has brushes."},
    {"no-pakfile", "Ship the files beside the map; --embed puts its textures into it."},
    {"no-pivot", "Place an info_rotate at the pivot, and make it the entity's target."},
    {"no-target", "Give --target quake or --target goldsrc."},
    {"not-a-map", "Name the .vmf, .vmm or .map that the editor saved, or go back to its backup."},
    {"other-game", "Give the game that you mean with --game."},
    {"other-target", "Give the --target that the BSP was built for, or build the whole map."},
    {"out-of-range", "Move it towards the origin, or make it smaller."},
    {"packed-differs", "Run mapc pack with --overwrite to take the file on disk."},
    {"prop-outside", "Move the prop into the map, or delete it."},
    {"quote-in-value", "Take the double quote out of the entity's properties."},
    {"stale-light", "Build with --only-light --both to bake both ranges."},
    {"stale-prop-light", "Build with --only-light before you release the map."},
    {"stock-override", "Give your file a name of its own, or pack it with mapc pack --add."},
    {"stray-origin", "Tie the origin brush to the entity that should turn about it, or delete it."},
    {"syntax", "Correct that line in a text editor, or go back to the editor's backup of the file."},
    {"system", "Free some memory and disk space, and try again; if it recurs, report it as a bug."},
    {"target", "Give the --target that you mean; a Quake map must be simpler to stay BSP29."},
    {"too-large", "Make it smaller; for luxels, raise the lightmap or texture scale. docs/limits.md has the limits."},
    {"too-many-styles", "Give lights that switch together one name, or move them apart."},
    {"unknown-key", "Check the key's spelling; one that is meant for the game or an editor can stay."},
    {"unplaced-entity", "Move the entity inside the map, or delete it."},
});

}  // namespace

std::string_view hintFor(std::string_view code) {
  const auto* hint = std::ranges::find(kHints, code.starts_with("check-") ? "check-*" : code, &Hint::code);
  return hint != kHints.end() ? hint->advice : "";
}

}  // namespace mapc
