// Flat-coloured things to draw over the map. Polygons and paths are lists of x, y and z.
import {
  BoxGeometry, BufferAttribute, BufferGeometry, DoubleSide, Group, InstancedMesh, LineBasicMaterial, LineSegments,
  Matrix4, Mesh, MeshBasicMaterial,
} from 'three';

/** `pick` gives, for a list of so many points, the places in it of those to draw. */
function geometryOf(lists, pick) {
  const numbers = [];
  for (const list of lists) {
    for (const i of pick(list.length / 3)) numbers.push(list[3 * i], list[3 * i + 1], list[3 * i + 2]);
  }
  return new BufferGeometry().setAttribute('position', new BufferAttribute(new Float32Array(numbers), 3));
}

const repeated = (length, make) => Array.from({ length: Math.max(length, 0) }, (_, i) => make(i)).flat();
const glaze = (color, opacity, depthTest) => ({ color, opacity, depthTest, transparent: true, depthWrite: false });

export function paths(lists, colour, opacity, depthTest = true) {
  return new LineSegments(geometryOf(lists, (count) => repeated(count - 1, (i) => [i, i + 1])),
    new LineBasicMaterial(glaze(colour, opacity, depthTest)));
}

export function outlines(polygons, colour, opacity, depthTest = true) {
  return paths(polygons.map((polygon) => [...polygon, ...polygon.slice(0, 3)]), colour, opacity, depthTest);
}

export function panes(polygons, colour, opacity, depthTest = true) {
  const fill = new Mesh(geometryOf(polygons, (count) => repeated(count - 2, (i) => [0, i + 1, i + 2])),
    new MeshBasicMaterial({ ...glaze(colour, opacity, depthTest), side: DoubleSide, forceSinglePass: true }));
  return new Group().add(fill, outlines(polygons, colour, 0.8, depthTest));
}

/** Cubes whose sides are shaded apart. */
export function markers(places, side) {
  const box = new BoxGeometry(side, side, side);
  const shades = repeated(24, (corner) => Array(3).fill([0.55, 0.55, 0.75, 0.75, 1, 0.35][corner >> 2]));
  box.setAttribute('color', new BufferAttribute(new Float32Array(shades), 3));
  const mesh = new InstancedMesh(box, new MeshBasicMaterial({ vertexColors: true }), places.length);
  places.forEach((place, i) => mesh.setMatrixAt(i, new Matrix4().makeTranslation(...place)));
  return mesh;
}
