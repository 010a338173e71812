precision highp float;
precision highp sampler2DArray;

uniform sampler2DArray stacks[4];
uniform sampler2DArray lightmaps;
uniform vec3 cameraPosition;
uniform vec3 ramp[5];
uniform float lightGamma;  // The older games add their styles as they are on the screen.
uniform float exposure;
uniform int view;
uniform int bumpMap;  // 1 to 3: only that map. 0: the flat one. -1: all three, by the material's normals.

in vec3 vPosition;
in vec3 vNormal;
in vec4 vCoordinates;
in vec4 vLightAndBlend;
flat in vec4 vChart;
flat in vec4 vLevels;
flat in vec4 vSteps;
flat in vec4 vColour;
flat in vec4 vPictures;
flat in float vIsSelfShadowed;

out vec4 colour;

const float kGamma = 2.2;

vec4 pictureAt(float slot, vec2 dx, vec2 dy) {
  vec3 at = vec3(vCoordinates.xy, floor(slot / 4.0));
  int stack = int(slot) % 4;
  if (stack == 0) return textureGrad(stacks[0], at, dx, dy);
  if (stack == 1) return textureGrad(stacks[1], at, dx, dy);
  if (stack == 2) return textureGrad(stacks[2], at, dx, dy);
  return textureGrad(stacks[3], at, dx, dy);
}

vec3 lightOfMap(int map) {
  vec3 sum = vec3(0);
  for (int style = 0; style < 4; ++style) {
    if (vLevels[style] == 0.0) continue;
    vec2 at = vChart.xy + vCoordinates.zw + 0.5 + vec2(map, style) * vSteps.xy;
    sum += vLevels[style] * textureLod(lightmaps, vec3(at / vec2(textureSize(lightmaps, 0).xy), vChart.z), 0.0).rgb;
  }
  return pow(sum, vec3(lightGamma));
}

// With no light, this still shows the shapes.
float shade() { return 0.68 + 0.32 * dot(normalize(vNormal), vec3(0.3, 0.5, 0.8)); }

vec3 lightHere(vec2 dx, vec2 dy) {
  if (vChart.w < 0.0) return vLightAndBlend.rgb;
  if (vChart.w == 0.0) return vec3(1);
  if (vChart.w == 1.0) return lightOfMap(0);
  if (bumpMap >= 0 || vPictures.z < 0.0) return lightOfMap(max(bumpMap, 0));
  const mat3 basis = mat3(0.816497, 0, 0.577350, -0.408248, 0.707107, 0.577350, -0.408248, -0.707107, 0.577350);
  vec3 bump = pictureAt(vPictures.z, dx, dy).xyz;
  vec3 cosines = max((2.0 * bump - 1.0) * basis, 1e-3);
  vec3 weights = vIsSelfShadowed > 0.0 ? bump / sqrt(3.0) : cosines * cosines / dot(cosines, cosines);
  return mat3(lightOfMap(1), lightOfMap(2), lightOfMap(3)) * weights;
}

vec3 rampAt(float share) {
  float at = 4.0 * clamp(share, 0.0, 0.9999);
  return mix(ramp[int(at)], ramp[int(at) + 1], fract(at));
}

// From -1 to 1, and 0 where the squares are too small to see.
float chequer(vec2 at, vec2 pixel) {
  vec2 wave = clamp((abs(fract(at / 2.0 + 0.25) - 0.5) - 0.25) * 4.0 / pixel, -1.0, 1.0);
  return wave.x * wave.y * clamp(1.5 - 1.5 * max(pixel.x, pixel.y), 0.0, 1.0);
}

void main() {
  vec2 dx = dFdx(vCoordinates.xy);
  vec2 dy = dFdy(vCoordinates.xy);
  vec2 luxelsPerPixel = fwidth(vCoordinates.zw) + 1e-6;
  int kind = int(vPictures.w);
  if (kind == KIND_SKY) {
    float height = normalize(vPosition - cameraPosition).z;
    vec3 sky = mix(vec3(0.74, 0.82, 0.9), height > 0.0 ? vec3(0.33, 0.53, 0.85) : vec3(0.4), sqrt(abs(height)));
    colour = vec4(view >= VIEW_DENSITY ? 0.2 * sky : sky, 1);
    return;
  }

  vec4 base = vPictures.x < 0.0 ? vec4(1) : pictureAt(vPictures.x, dx, dy);
  if (vPictures.y >= 0.0) base = mix(base, pictureAt(vPictures.y, dx, dy), vLightAndBlend.a);
  if (kind == KIND_CUT_OUT && base.a < vColour.a) discard;

  vec3 shown;
  if (view <= VIEW_UNLIT) {
    vec3 albedo = view == VIEW_LIGHT ? vec3(1) : vColour.rgb * pow(base.rgb, vec3(kGamma));
    shown = pow(albedo * (view == VIEW_UNLIT ? vec3(shade()) : exposure * lightHere(dx, dy)), vec3(1.0 / kGamma));
  } else if (view == VIEW_DENSITY && vChart.w > 0.0) {
    float squares = 0.8 + 0.16 * chequer(vCoordinates.zw + 0.5, luxelsPerPixel);
    shown = rampAt((6.0 - log2(vSteps.z)) / 4.0) * squares * sqrt(shade());
  } else {
    shown = (view == VIEW_DENSITY || vSteps.w < 0.0 ? vec3(0.35) : rampAt(vSteps.w)) * shade();
  }

  // The alpha is premultiplied, so with none the colour is added.
  float opacity = kind >= KIND_TRANSLUCENT ? vColour.a * base.a : 1.0;
  colour = vec4(min(shown, 1.0) * opacity, kind == KIND_ADDITIVE ? 0.0 : opacity);
}
