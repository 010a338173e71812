import {
  BoxGeometry, InstancedBufferGeometry, InstancedInterleavedBuffer, InterleavedBufferAttribute, Mesh, ShaderMaterial,
} from 'three';

const SIDE = 10;
/** A place, then six colours. */
const FIELDS = ['place', 'east', 'west', 'north', 'south', 'above', 'below'];

const vertexShader = `attribute vec3 ${FIELDS.join(', ')};
uniform float exposure;
varying vec3 shown;
void main() {
  vec3 light = mat3(east, north, above) * max(normal, 0.0) + mat3(west, south, below) * max(-normal, 0.0);
  shown = pow(exposure * light, vec3(1.0 / 2.2));
  gl_Position = projectionMatrix * modelViewMatrix * vec4(place + position, 1);
}`;

const fragmentShader = `varying vec3 shown;
void main() { gl_FragColor = vec4(shown, 1); }`;

/** A small cube at each probe, with the light that each side gets. `exposure` is a uniform. */
export function ambientCubes(probes, exposure) {
  const box = new BoxGeometry(SIDE, SIDE, SIDE);
  const geometry = new InstancedBufferGeometry().setIndex(box.index);
  Object.assign(geometry.attributes, box.attributes);
  const buffer = new InstancedInterleavedBuffer(probes, 3 * FIELDS.length);
  FIELDS.forEach((field, i) => geometry.setAttribute(field, new InterleavedBufferAttribute(buffer, 3, 3 * i)));
  geometry.instanceCount = buffer.count;
  const material = new ShaderMaterial({ vertexShader, fragmentShader, uniforms: { exposure } });
  return Object.assign(new Mesh(geometry, material), { frustumCulled: false });
}
