#include "frontend/light_keys.h"

#include <string>

#include "support/word_list.h"

namespace mapc {
namespace {

constexpr std::string_view kQuakeKeys =
    "_light_radius _light _wait _delay _color _anglescale _anglesense _falloff _deviance _samples _mangle _angle "
    "_cone _softangle"
    " _surface _surface_offset _surface_spotlight _surflight_group _project_texture _project_mangle _project_fov"
    " _sun _suntexture _nostaticlight _nonudge _switchableshadow_target _light_channel_mask _shadow_channel_mask"
    " _minlight _minlight_color _mincolor _maxlight _dist _range _gamma _spotlightautofalloff"
    " _sunlight _sun_light _sunlight_mangle _sun_mangle _sun_angle _sunlight_color _sun_color _sunlight_penumbra"
    " _sun2 _sun2_color _sun2_mangle _sunlight2 _sunlight2_color _sunlight_color2"
    " _sunlight3 _sunlight3_color _sunlight_color3"
    " _dirt _dirty _dirtdepth _dirtscale _dirtgain _dirtangle _sunlight_dirt _sunlight2_dirt _minlight_dirt"
    " _bounce _bouncescale _bouncecolorscale _bouncestyled"
    " _phong _phong_angle _phong_angle_concave _phong_group _shadow _shadowself _selfshadow _shadowworldonly"
    " _switchableshadow _lightignore _light_twosided _light_alpha _object_channel_mask";

constexpr std::string_view kGoldSrcKeys =
    "_light _fade _falloff _cone _cone2 _sky _diffuse_light _diffuse_light2 _spread _fake _minlight"
    " _light_radius _dirt _dirtdepth _dirtscale _dirtgain _dirtangle"
    " _tex _frange _fdist _fclass _fname _texcolor _scale _chop"
    " zhlt_usestyle zhlt_stylecoring zhlt_lightflags zhlt_customshadow zhlt_copylight zhlt_striprad"
    " zhlt_embedlightmap zhlt_embedlightmapresolution zhlt_studioshadow zhlt_shadowmode";

}  // namespace

bool isLightKey(Family family, std::string_view lowerCaseKey) {
  if (family == Family::Source) return false;
  if (family == Family::Quake && lowerCaseKey.starts_with("_minlight_exclude")) return true;
  return listsWord(family == Family::Quake ? kQuakeKeys : kGoldSrcKeys, lowerCaseKey);
}

}  // namespace mapc
