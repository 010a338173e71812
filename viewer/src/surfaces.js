// Puts every face and prop where it stands, in one set of buffers, so that a few calls draw the whole map.
// A surface is a face, or the part of a prop that has one material.
import { Box3, BufferAttribute, Matrix3, Matrix4, Vector3 } from 'three';

// In the floats of a Scene::Vertex.
const STRIDE = 11;
const NORMAL = 3;
const COORDINATES = 6;
const BLEND = 10;

export class Surfaces {
  constructor(data) {
    /** Each gains `start`, its first vertex in the attributes, and `bounds`. */
    this.list = data.table('surfaces');
    this.triangles = data.words('triangles');
    this.faces = data.table('faces');
    this.bounds = new Box3();

    const vertices = data.floats('vertices');
    const total = this.list.reduce((sum, surface) => sum + surface.vertexCount, 0);
    const attribute = (size) => new BufferAttribute(new Float32Array(size * total), size);
    this.attributes = { position: attribute(3), normal: attribute(3), coordinates: attribute(4), owner: attribute(2) };
    const { position, normal, coordinates, owner } = this.attributes;

    const placements = data.instances.map((instance) => new Matrix4().fromArray(instance.placement));
    const turn = new Matrix3();
    const point = new Vector3();
    let to = 0;
    this.list.forEach((surface, number) => {
      Object.assign(surface, { start: to, bounds: new Box3() });
      turn.setFromMatrix4(placements[surface.instance]);
      for (let i = 0, from = STRIDE * surface.firstVertex; i < surface.vertexCount; ++i, ++to, from += STRIDE) {
        point.fromArray(vertices, from).applyMatrix4(placements[surface.instance]).toArray(position.array, 3 * to);
        surface.bounds.expandByPoint(point);
        point.fromArray(vertices, from + NORMAL).applyNormalMatrix(turn).toArray(normal.array, 3 * to);
        for (let k = 0; k < 4; ++k) coordinates.array[4 * to + k] = vertices[from + COORDINATES + k];
        owner.setXY(to, number, vertices[from + BLEND]);
      }
      this.bounds.union(surface.bounds);
    });
  }

  forEachTriangle(surface, visit) {
    const { triangles } = this;
    for (let i = 3 * surface.firstTriangle, left = surface.triangleCount; left > 0; --left, i += 3) {
      visit(surface.start + triangles[i], surface.start + triangles[i + 1], surface.start + triangles[i + 2]);
    }
  }

  triangleIndex(surfaces) {
    const index = new Uint32Array(3 * surfaces.reduce((sum, surface) => sum + surface.triangleCount, 0));
    let at = 0;
    for (const surface of surfaces) {
      this.forEachTriangle(surface, (a, b, c) => { index[at++] = a; index[at++] = b; index[at++] = c; });
    }
    return new BufferAttribute(index, 1);
  }

  /** The rims of flat faces, and the triangles of anything else. */
  edgeIndex(surfaces) {
    const index = [];
    for (const surface of surfaces) {
      const { face, start, vertexCount } = surface;
      if (face >= 0 && !this.faces[face].isDisplacement) {
        for (let i = 0; i < vertexCount; ++i) index.push(start + i, start + (i + 1) % vertexCount);
      } else {
        this.forEachTriangle(surface, (a, b, c) => index.push(a, b, b, c, c, a));
      }
    }
    return new BufferAttribute(new Uint32Array(index), 1);
  }

  /** The nearest front that a ray meets among the surfaces that `counts`, or null. */
  trace(ray, counts) {
    const corners = [new Vector3(), new Vector3(), new Vector3()];
    const point = new Vector3();
    let nearest = null;
    this.list.forEach((surface, number) => {
      if (!ray.intersectsBox(surface.bounds) || !counts(number)) return;
      this.forEachTriangle(surface, (...vertices) => {
        vertices.forEach((vertex, i) => corners[i].fromBufferAttribute(this.attributes.position, vertex));
        if (!ray.intersectTriangle(...corners, true, point)) return;
        const distance = point.distanceTo(ray.origin);
        if (distance < (nearest?.distance ?? Infinity)) nearest = { number, distance, point: point.clone() };
      });
    });
    return nearest;
  }
}
