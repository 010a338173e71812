precision highp float;
precision highp int;
precision highp sampler2D;

uniform mat4 modelViewMatrix;
uniform mat4 projectionMatrix;
uniform sampler2D charts;     // Three records to a surface.
uniform sampler2D materials;  // Three to a material.
uniform sampler2D states;     // One to a surface: whether it is shown, and its heat.
uniform vec4 styleLevels[64];
uniform bool ignoresPvs;
uniform bool showsSky;

in vec3 position;
in vec3 normal;
in vec4 coordinates;  // In the picture, then in luxels.
in vec2 owner;        // The surface, and the share of its second picture.
in uint propLight;    // As RGB9_E5.

out vec3 vPosition;
out vec3 vNormal;
out vec4 vCoordinates;
out vec4 vLightAndBlend;
flat out vec4 vChart;    // The first luxel's place and page, and the maps to a style: 0 if unlit, -1 for a prop.
flat out vec4 vLevels;   // Of the face's styles.
flat out vec4 vSteps;    // To the next map, to the next style, a luxel's size, and the heat.
flat out vec4 vColour;   // With the opacity, or for a cut-out the least alpha that is solid.
flat out vec4 vPictures;  // The slots of the base, second and bump pictures, and the material's kind.
flat out float vIsSelfShadowed;

vec4 record(sampler2D table, int index) {
  int width = textureSize(table, 0).x;
  return texelFetch(table, ivec2(index % width, index / width), 0);
}

void main() {
  int surface = int(owner.x);
  vec4 state = record(states, surface);
  vec4 steps = record(charts, 3 * surface + 2);
  ivec4 styles = ivec4(record(charts, 3 * surface + 1));
  for (int i = 0; i < 4; ++i) vLevels[i] = styleLevels[styles[i] / 4][styles[i] % 4];
  vChart = record(charts, 3 * surface);
  vSteps = vec4(steps.xyz, state.y);
  vColour = record(materials, 3 * int(steps.w));
  vPictures = record(materials, 3 * int(steps.w) + 1);
  vIsSelfShadowed = record(materials, 3 * int(steps.w) + 2).x;

  vec3 mantissas = vec3(uvec3(propLight, propLight >> 9, propLight >> 18) & 511u);
  vLightAndBlend = vec4(mantissas * exp2(float(propLight >> 27) - 24.0), owner.y);
  vPosition = position;
  vNormal = normal;
  vCoordinates = coordinates;
  bool isShown = (state.x > 0.0 || ignoresPvs) && (showsSky || int(vPictures.w) != KIND_SKY);
  gl_Position = isShown ? projectionMatrix * modelViewMatrix * vec4(position, 1) : vec4(2, 2, 2, 1);
}
