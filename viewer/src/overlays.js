// What can be drawn over the map. Each is made when it is first shown.
import { Color, Group, Vector3 } from 'three';
import { ambientCubes } from './ambient_cubes.js';
import { byId, element } from './dom.js';
import { markers, outlines, panes, paths } from './shapes.js';

const LEAK = 0xff4545;

/** Replaces what a group holds, and frees that. */
function refill(group, ...children) {
  group.traverse((old) => old.geometry?.dispose());
  group.clear();
  children.forEach((child) => group.add(child));
}

export class Overlays extends Group {
  constructor(data, exposure) {
    super();
    Object.assign(this, { data, exposure, made: new Map(), leaf: new Group(), viewpoint: new Group() });
    this.placed = data.entities.filter((entity) => entity.isPoint);
    this.holeLabels = data.messages.filter(({ code }) => code === 'leak-hole').map(({ place }, i) => ({
      place: new Vector3(...place), label: element('span', {}, `hole ${i + 1}`),
    }));
    byId('labels').append(...this.holeLabels.map(({ label }) => label));
    this.add(this.leaf, this.viewpoint);
  }

  get leafFacets() { return this.facets ??= this.data.pointLists('facets'); }

  make(name, range) {
    const { data } = this;
    if (name === 'portals') return panes(data.pointLists('portals'), 0xc77dff, 0.03);
    if (name === 'leaves') return outlines(this.leafFacets, 0x5ad1e6, 0.45);
    if (name === 'probes') return ambientCubes(data.floats(`probes${range}`), this.exposure);
    if (name === 'leaks') {
      return new Group().add(panes(data.pointLists('holes'), LEAK, 0.5, false), paths(data.pointLists('trails'), LEAK, 1, false));
    }
    const cubes = markers(this.placed.map((entity) => entity.place), 12);
    this.placed.forEach(({ className }, i) => {
      const colour = className.startsWith('light') ? 0xffe08a : className.startsWith('info_player') ? 0x69db7c : 0x74a9ff;
      cubes.setColorAt(i, new Color(colour));
    });
    return cubes;
  }

  update(settings) {
    for (const made of this.made.values()) made.visible = false;
    for (const name of ['portals', 'leaves', 'probes', 'leaks', 'entities'].filter((each) => settings[each])) {
      const key = name === 'probes' ? `probes${settings.range}` : name;
      if (!this.made.has(key)) this.add(this.made.set(key, this.make(name, settings.range)).get(key));
      this.made.get(key).visible = true;
    }
    byId('labels').hidden = !settings.leaks;
  }

  /** Picks out one leaf, or none. */
  markLeaf(leaf) {
    if (leaf === this.markedLeaf) return;
    this.markedLeaf = leaf;
    const facets = leaf && this.leafFacets.slice(leaf.firstFacet, leaf.firstFacet + leaf.facetCount);
    refill(this.leaf, ...(leaf ? [outlines(facets, 0xffffff, 1, false)] : []));
  }

  /** Marks the place whose PVS is frozen, or none. */
  markViewpoint(point) {
    refill(this.viewpoint);
    if (!point) return;
    const marker = markers([point.toArray()], 16);
    Object.assign(marker.material, { color: new Color(0xf5b041), depthTest: false, transparent: true });
    this.viewpoint.add(marker);
  }

  placeLabels(camera) {
    for (const { place, label } of this.holeLabels) {
      const { x, y, z } = place.clone().project(camera);
      label.hidden = Math.abs(z) > 1;
      Object.assign(label.style, { left: `${50 + 50 * x}%`, top: `${50 - 50 * y}%` });
    }
  }

  /** The nearest entity whose marker is shown and on the ray. */
  trace(raycaster) {
    const cubes = this.made.get('entities');
    const [hit] = cubes?.visible ? raycaster.intersectObject(cubes) : [];
    return hit && { entity: this.placed[hit.instanceId], distance: hit.distance };
  }
}
