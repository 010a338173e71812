// What the game draws from a place, by the map's tree and PVS.

export class Visibility {
  constructor(data, surfaces) {
    this.surfaces = surfaces.list;
    this.root = data.root;
    this.nodes = data.table('nodes');
    this.leaves = data.table('leaves');
    this.clusters = data.table('clusters');
    this.members = data.words('clusterSurfaces');
    this.pvs = data.words('pvs');
    this.hasPvs = this.pvs.length > 0;
  }

  /** Undefined where the map has no tree. */
  leafAt(point) {
    let at = this.root;
    while (at >= 0) {
      const { x, y, z, dist, front, back } = this.nodes[at];
      at = x * point.x + y * point.y + z * point.z >= dist ? front : back;
    }
    return this.leaves[-1 - at];
  }

  clusterAt(point) { return this.leafAt(point)?.cluster ?? -1; }

  forEachSurfaceIn(cluster, visit) {
    const { first, count } = this.clusters[cluster];
    for (let i = first; i < first + count; ++i) visit(this.members[i]);
  }

  /** Per surface, 1 where it is drawn. From outside the map, all are. */
  drawnFrom(cluster) {
    const drawn = new Uint8Array(this.surfaces.length);
    if (cluster < 0 || !this.hasPvs) return drawn.fill(1);
    const row = cluster * this.pvs.length / this.clusters.length;
    const mark = (surface) => { drawn[surface] = 1; };
    for (let other = 0; other < this.clusters.length; ++other) {
      if (this.pvs[row + (other >> 5)] >>> (other & 31) & 1) this.forEachSurfaceIn(other, mark);
    }
    return drawn;
  }

  /** Per surface, the greatest value of that column among the clusters that it is in, or -1. */
  spread(column) {
    const values = new Float32Array(this.surfaces.length).fill(-1);
    this.clusters.forEach((cluster, number) => {
      this.forEachSurfaceIn(number, (surface) => { values[surface] = Math.max(values[surface], cluster[column]); });
    });
    return values;
  }
}
