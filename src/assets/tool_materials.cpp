#include "assets/tool_materials.h"

#include <algorithm>

namespace mapc {
namespace {

struct ToolMaterial {
  std::string_view name;
  Contents contents;
  SurfaceFlags flags;
  bool silent = false;
};

using C = Contents;
using S = SurfaceFlags;

constexpr std::array kToolMaterials{
    ToolMaterial{"toolsnodraw", C::Empty, S::Hidden},
    ToolMaterial{"toolsskybox", C::Empty, S::Sky | S::NoLight, true},
    ToolMaterial{"toolsskybox2d", C::Empty, S::Sky | S::Sky2D | S::NoLight, true},
    ToolMaterial{"toolsblack", C::Empty, S::NoLight},
    ToolMaterial{"toolswhite", C::Empty, S::NoLight},
    ToolMaterial{"toolsskyfog", C::Empty, S::NoLight},
    ToolMaterial{"toolsareaportal", C::Empty, S::NoLight},
    ToolMaterial{"toolsoccluder", C::Empty, S::NoLight},
    ToolMaterial{"toolstrigger", C::Empty, S::Trigger | S::NoLight},
    ToolMaterial{"toolshint", C::Empty, S::Hint | S::Hidden},
    ToolMaterial{"toolsskip", C::Empty, S::Skip | S::Hidden},
    ToolMaterial{"toolsorigin", C::Origin | C::Detail, S::Hidden},
    ToolMaterial{"toolsclip", C::PlayerClip | C::MonsterClip, S::Hidden, true},
    ToolMaterial{"toolsplayerclip", C::PlayerClip, S::Hidden},
    ToolMaterial{"toolsnpcclip", C::MonsterClip, S::Hidden, true},
    ToolMaterial{"toolsgrenadeclip", C::GrenadeClip, S::Hidden},
    ToolMaterial{"toolsdroneclip", C::DroneClip, S::Hidden},
    ToolMaterial{"toolsinvisible", C::Grate, S::Hidden | S::Translucent},
    ToolMaterial{"toolsinvisibleladder", C::Grate | C::Ladder, S::Hidden},
    ToolMaterial{"climb", C::Grate | C::Ladder | C::Team2, S::Hidden | S::Translucent},
    ToolMaterial{"toolsblockbullets", C::Window, S::Hidden | S::Translucent},
    ToolMaterial{"toolsblock_los", C::BlockSight | C::Detail, S::Hidden},
    ToolMaterial{"toolsblocklight", C::Opaque | C::Detail, S::Hidden},
    ToolMaterial{"toolsfog", C::Window, S::Translucent},
};

}  // namespace

std::optional<Material> stockToolMaterial(std::string_view name) {
  constexpr std::string_view kFolder = "tools/";
  if (!name.starts_with(kFolder)) return std::nullopt;
  const std::string_view tool = name.substr(kFolder.size());
  // "toolsclip_wood" is toolsclip that sounds like wood.
  const size_t underscore = tool.find('_');
  const std::string_view family = tool.substr(0, underscore);
  const bool isVariant = underscore != std::string_view::npos && (family == "toolsclip" || family == "toolsnodraw");
  const auto* found = std::ranges::find(kToolMaterials, isVariant ? family : tool, &ToolMaterial::name);
  if (found == kToolMaterials.end()) return std::nullopt;

  const int size = hasAny(found->flags, S::Sky) ? 128 : 64;
  Material material{{std::string(name), Rgb::Zero(), size, size}, found->contents, found->flags};
  if (isVariant) {
    material.surfaceProperty = tool.substr(underscore + 1);
  } else if (found->silent) {
    material.surfaceProperty = "default_silent";
  }
  return material;
}

}  // namespace mapc
