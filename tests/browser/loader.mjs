// Runs in the browser: loads a .glb with three.js's own loader, and looks down on points of its floor.
import { MeshBasicMaterial, OrthographicCamera, Scene, WebGLRenderer, LinearSRGBColorSpace, SRGBColorSpace } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

const METRES = 0.0254;
/** Keeps the brightest light within a byte. */
const DIMMING = 8;

const renderer = new WebGLRenderer();
renderer.setSize(1, 1);
renderer.outputColorSpace = LinearSRGBColorSpace;

function colourAt(scene, [x, y, z]) {
  const camera = new OrthographicCamera(-0.01, 0.01, 0.01, -0.01, 0.01, 10);
  camera.position.set(x, z + 16, -y).multiplyScalar(METRES);
  camera.rotation.x = -Math.PI / 2;
  renderer.render(scene, camera);
  const gl = renderer.getContext();
  const pixel = new Uint8Array(4);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  return [...pixel.subarray(0, 3)].map((byte) => byte / 255);
}

/** For each point: `stock`, in the colour and occlusion that the loader has set up, and `light`, by the documented formula. */
window.lookAt = async (bytes, points) => {
  const gltf = await new GLTFLoader().parseAsync(new Uint8Array(bytes).buffer, '');
  const scene = new Scene().add(gltf.scene);
  const meshes = [];
  gltf.scene.traverse((node) => { if (node.material?.userData.lightmap !== undefined) meshes.push(node); });
  for (const mesh of meshes) {
    const { map, aoMap, userData } = mesh.material;
    mesh.material = new MeshBasicMaterial({ map, aoMap, userData });
  }
  const stock = points.map((point) => colourAt(scene, point));

  for (const mesh of meshes) {
    const { colour, scale, bias } = gltf.scene.userData.lightmaps[mesh.material.userData.lightmap];
    const map = Object.assign(await gltf.parser.getDependency('texture', colour.texture), { channel: 1, colorSpace: SRGBColorSpace });
    mesh.material = new MeshBasicMaterial({ map });
    mesh.material.customProgramCacheKey = () => `${scale} ${bias}`;
    mesh.material.onBeforeCompile = (shader) => {
      shader.fragmentShader = shader.fragmentShader.replace('#include <map_fragment>',
        `diffuseColor.rgb = (texture2D(map, vMapUv).rgb * vec3(${scale}) + vec3(${bias})) / float(${DIMMING});`);
    };
  }
  return points.map((point, i) => ({ stock: stock[i], light: colourAt(scene, point).map((share) => share * DIMMING) }));
};
