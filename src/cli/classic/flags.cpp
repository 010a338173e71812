#include "cli/classic/flags.h"

#include <algorithm>

#include "support/word_list.h"

namespace mapc {
namespace {

using enum ClassicFlags::Takes;

constexpr std::string_view kAnyTool;
constexpr std::string_view kSource = "vbsp vvis vrad";
constexpr std::string_view kGoldSrc = "hlcsg hlbsp hlvis hlrad";
constexpr std::string_view kQuake = "qbsp vis light";

constexpr std::string_view kNeedless;
constexpr std::nullopt_t kUnsupported = std::nullopt;

// docs/classic-tools.md has the same table.
constexpr auto kFlags = std::to_array<ClassicFlags>({
    {kAnyTool, "game", Text, "--game="},
    {kAnyTool, "target", Text, "--target="},
    {kAnyTool, "threads", Number, "--threads="},
    {kAnyTool, "low lowpriority", Nothing, "--priority=low"},
    {kAnyTool, "high normal_priority", Nothing, "--priority=normal"},
    {kAnyTool, "v verbose nolog", Nothing, kNeedless},

    {kSource, "vproject", Text, "--game="},
    {kSource, "novconfig", Nothing, kNeedless},
    {"vbsp hlcsg qbsp", "onlyents", Nothing, "--only-ents"},
    {"vbsp qbsp", "leaktest", Nothing, kNeedless},
    {"vbsp", "onlyprops", Nothing, "--only-props"},
    {"vbsp", "noleaktest", Nothing, "--allow-leaks"},
    {"vbsp", "instancepath", Folder, "--instance-path="},
    {"vbsp", "staticpropcombine", Nothing, "--combine-props"},
    {"vbsp", "allowdetailcracks", Nothing, kNeedless},
    {"vbsp", "micro blocksize", Number, kNeedless},
    {"vbsp", "notjunc nodetail nowater allowdynamicpropsasstatic", Nothing, kUnsupported},
    {"vbsp", "embed", Text, kUnsupported},
    {"vvis vrad hlvis hlrad vis light", "fast", Nothing, "--quality=fast"},
    {"vvis", "nosort", Nothing, kNeedless},
    {"vvis", "radius_override", Number, kUnsupported},
    {"vrad", "noextra", Nothing, "--quality=fast"},
    {"vrad", "final", Nothing, "--quality=final"},
    {"vrad", "ldr", Nothing, "--ldr"},
    {"vrad", "hdr", Nothing, "--hdr"},
    {"vrad", "both", Nothing, "--both"},
    {"vrad hlrad", "bounce", Number, "--bounces="},
    {"vrad hlrad", "lights", RadFile, "--lights="},
    {"vrad", "staticproplighting staticproplightingfinal", Nothing, "--static-prop-lighting"},
    {"vrad", "staticproppolys", Nothing, "--static-prop-polys"},
    {"vrad", "staticpropbounce", OptionalNumber, "--static-prop-bounce"},
    {"vrad", "textureshadows", Nothing, "--texture-shadows"},
    {"vrad", "worldtextureshadows", Nothing, "--world-texture-shadows"},
    {"vrad", "translucentshadows", Nothing, "--translucent-shadows"},
    {"vrad", "ao ambientocclusion", Nothing, "--ao"},
    {"vrad", "largedispsampleradius fastambient", Nothing, kNeedless},
    {"vrad", "extrasky chop maxchop", Number, kNeedless},
    {"vrad", "noskyboxrecurse", Nothing, kUnsupported},
    {"vrad", "smooth luxeldensity", Number, kUnsupported},

    {kGoldSrc, "chart estimate noestimate noinfo", Nothing, kNeedless},
    {kGoldSrc, "texdata lightdata", Number, kNeedless},
    {"hlcsg", "nowadtextures", Nothing, "--embed=all"},
    {"hlcsg", "wadautodetect", Nothing, kNeedless},
    {"hlcsg", "wadinclude cliptype", Text, kNeedless},
    {"hlcsg", "noskyclip", Nothing, kUnsupported},
    {"hlcsg", "wadcfgfile wadconfig hullfile", Text, kUnsupported},
    {"hlcsg", "worldextent", Number, kUnsupported},
    {"hlbsp qbsp", "maxnodesize", Number, kNeedless},
    {"hlbsp qbsp", "subdivide", Number, kUnsupported},
    {"hlbsp", "leakonly", Nothing, kNeedless},
    {"hlbsp", "nohull2 nofill", Nothing, kUnsupported},
    {"hlvis", "full", Nothing, "--quality=final"},
    {"hlvis", "maxdistance", Number, kUnsupported},
    {"hlrad", "waddir", Folder, "--wad-path="},
    {"hlrad", "pre25", Nothing, "--target=goldsrc-legacy"},
    {"hlrad", "extra incremental sparse nomatrix", Nothing, kNeedless},
    {"hlrad", "chop texchop", Number, kNeedless},
    {"hlrad", "vismatrix", Text, kNeedless},
    {"hlrad", "smooth blur gamma limiter minlight scale", Number, kUnsupported},

    {kQuake, "basedir gamedir", Folder, "--game="},
    {kQuake, "nopercent", Nothing, kNeedless},
    {"qbsp", "bsp2", Nothing, "--target=quake-bsp2"},
    {"qbsp", "hlbsp", Nothing, "--target=goldsrc"},
    {"qbsp", "wadpath xwadpath", Folder, "--wad-path="},
    {"qbsp", "notex", Nothing, "--embed=none"},
    {"qbsp", "nofill", Nothing, "--allow-leaks"},
    {"qbsp", "litwater splitturb", Nothing, kNeedless},
    {"qbsp", "notranswater wrbrushes", Nothing, kUnsupported},
    {"vis", "nostate", Nothing, kNeedless},
    {"vis", "level", Number, kNeedless},
    {"vis", "noambient noambientsky noambientwater noambientslime noambientlava", Nothing, kUnsupported},
    {"vis", "visdist", Number, kUnsupported},
    {"light", "onlyents", Nothing, "--only-ents"},
    {"light", "extra4", Nothing, "--quality=final"},
    {"light", "bounce", OptionalNumber, "--bounces="},
    {"light", "dirt", OptionalNumber, "--ao-radius=128"},
    {"light", "extra lit", Nothing, kNeedless},
    {"light", "gate", Number, kNeedless},
    {"light", "soft", OptionalNumber, kUnsupported},
    {"light", "bspx lightgrid", Nothing, kUnsupported},
});

}  // namespace

const ClassicFlags* findClassicFlag(const ClassicTool& tool, std::string_view name) {
  const auto* const found = std::ranges::find_if(kFlags, [&](const ClassicFlags& row) {
    return (row.tools.empty() || listsWord(row.tools, tool.name)) && listsWord(row.names, name);
  });
  return found == kFlags.end() ? nullptr : &*found;
}

}  // namespace mapc
