// Holds the settings, and keeps the picture true to them and to the camera.
import { Ray, Raycaster, Scene, Sphere, Vector2, Vector3, WebGLRenderer } from 'three';
import { byId, grouped, placeText } from './dom.js';
import { Flight } from './flight.js';
import { Input } from './input.js';
import { showLegend } from './legend.js';
import { LightStyles } from './light_styles.js';
import { MapDrawing } from './map_drawing.js';
import { Overlays } from './overlays.js';
import { describeEntity, describeSurface, showSelection } from './selection_panel.js';
import { Surfaces } from './surfaces.js';
import { vantageOf } from './vantage.js';
import { VIEWS } from './views.js';
import { Visibility } from './visibility.js';

const BACKGROUND = 0x14171d;

export class Viewer {
  constructor(data, canvas) {
    Object.assign(this, { data, canvas, flight: new Flight(), styles: new LightStyles(data) });
    this.renderer = new WebGLRenderer({ canvas, antialias: true, preserveDrawingBuffer: true });
    this.renderer.setClearColor(BACKGROUND);
    this.surfaces = new Surfaces(data);
    this.visibility = new Visibility(data, this.surfaces);
    this.drawing = new MapDrawing(data, this.surfaces, this.renderer);
    this.overlays = new Overlays(data, this.drawing.uniforms.exposure);
    this.scene = new Scene().add(this.drawing, this.overlays);
    this.input = new Input(canvas, this.flight, (event) => this.selectAt(event));
    this.input.shortcuts.set('Escape', () => this.select([], []));
    this.settings = {
      view: data.isLit ? 0 : VIEWS.findIndex(({ id }) => id === 'unlit'),
      range: 0, stops: 0, bumpMap: -1, animates: false,
      leaks: true, edges: !data.isLit, props: true, entities: !data.isLit, tools: false, probes: false,
      portals: false, leaves: false, culls: false, isFrozen: false,
    };
    this.frozenPlace = null;
    this.apply();
    addEventListener('resize', () => { this.isStale = true; });
  }

  /** Call after a change to the settings. */
  apply() {
    const { settings, drawing, overlays } = this;
    drawing.setRange(settings.range);
    drawing.uniforms.view.value = settings.view;
    drawing.uniforms.bumpMap.value = settings.bumpMap;
    drawing.uniforms.exposure.value = 2 ** settings.stops;
    drawing.edges.visible = settings.edges;
    drawing.tools.visible = settings.tools;
    drawing.ghosts.visible = settings.isFrozen;
    this.frozenPlace = settings.isFrozen ? this.frozenPlace ?? this.flight.position.clone() : null;
    overlays.update(settings);
    overlays.markViewpoint(this.frozenPlace);
    this.heatOf = this.chooseHeat(VIEWS[settings.view].id);
    this.cluster = undefined;
    this.isStale = true;
  }

  chooseHeat(view) {
    if (view !== 'drawn' && view !== 'cost') {
      showLegend(...(view === 'density' ? ['Units to a luxel', '64', '32', '16', '8', '4'] : []));
      return () => -1;
    }
    const values = this.visibility.spread(view);
    const most = values.reduce((a, b) => Math.max(a, b), 0);
    if (view === 'drawn') showLegend('Faces in the PVS from here', '0', grouped(most));
    else showLegend('A cluster\'s share of the work of vis', '0', `${(100 * most).toPrecision(2)}%`);
    return (number) => (values[number] < 0 ? -1 : values[number] / (most || 1));
  }

  followViewpoint() {
    const { settings, visibility } = this;
    const leaf = visibility.leafAt(this.frozenPlace ?? this.flight.position);
    this.overlays.markLeaf(settings.leaves ? leaf : undefined);
    const cluster = leaf?.cluster ?? -1;
    if (cluster === this.cluster) return;
    this.cluster = cluster;
    const drawn = visibility.drawnFrom(settings.culls || settings.isFrozen ? cluster : -1);
    this.drawing.setStates((i) => drawn[i] && (settings.props || this.surfaces.list[i].face >= 0), this.heatOf);

    const isKnown = cluster >= 0 && visibility.hasPvs;
    const all = grouped(this.surfaces.list.filter(({ face }) => face >= 0).length);
    byId('cluster').textContent = !leaf ? '' : `${cluster < 0 ? 'outside' : `cluster ${cluster}`}${settings.isFrozen ? ', frozen' : ''}`;
    byId('drawn').textContent = isKnown ? `${grouped(visibility.clusters[cluster].drawn)} of ${all} faces in the PVS` : `${all} faces`;
  }

  /** Draws only if something has changed. */
  frame(seconds, sinceLast) {
    const { flight, input, renderer, canvas } = this;
    flight.advance(sinceLast, input.push, input.hurries);
    const hasNewLight = this.styles.update(this.drawing.uniforms.styleLevels.value, this.settings.animates ? seconds : undefined);
    if (!hasNewLight && !flight.hasMoved && !this.isStale) return;
    flight.hasMoved = this.isStale = false;
    this.followViewpoint();
    // From outside, it would be a lid on the map.
    this.drawing.uniforms.showsSky.value = this.surfaces.bounds.containsPoint(flight.position);

    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) renderer.setSize(width, height, false);
    // From far outside, depth needs its precision there.
    const near = this.surfaces.bounds.isEmpty() ? 2 : Math.max(2, this.surfaces.bounds.distanceToPoint(flight.position) / 8);
    Object.assign(flight.camera, { aspect: width / height, near }).updateProjectionMatrix();
    renderer.render(this.scene, flight.camera);
    this.overlays.placeLabels(flight.camera);
    byId('place').textContent = placeText(flight.pose);
    byId('calls').textContent = `${renderer.info.render.calls} draw calls`;
  }

  traceShown(ray) { return this.surfaces.trace(ray, (number) => this.drawing.isShown(number)); }

  select(surfaces, description) {
    this.drawing.select(surfaces);
    showSelection(description);
    this.isStale = true;
  }

  surfacesOf(holds) { return this.surfaces.list.filter(({ instance }) => holds(this.data.instances[instance])); }

  selectAt({ clientX, clientY }) {
    const raycaster = new Raycaster();
    const onScreen = new Vector2(2 * clientX / this.canvas.clientWidth - 1, 1 - 2 * clientY / this.canvas.clientHeight);
    raycaster.setFromCamera(onScreen, this.flight.camera);
    const hit = this.traceShown(raycaster.ray);
    const marker = this.overlays.trace(raycaster);
    if (marker && marker.distance < (hit?.distance ?? Infinity)) return this.select([], describeEntity(marker.entity));
    if (!hit) return this.select([], []);
    const surface = this.surfaces.list[hit.number];
    const whole = surface.face >= 0 ? [surface] : this.surfacesOf((each) => each === this.data.instances[surface.instance]);
    this.select(whole, describeSurface(this, surface, hit.point));
  }

  /** An orbit goes round what is in the middle of the picture. */
  setOrbiting(orbits) {
    const { flight } = this;
    this.input.orbits = orbits;
    flight.reach = this.traceShown(new Ray(flight.position, flight.forward))?.distance ?? flight.reach;
  }

  visitPlace(place) {
    const point = new Vector3(...place);
    this.flight.visit(point, ...vantageOf(point, this));
  }

  visitEntity(entity) {
    const number = this.data.entities.indexOf(entity);
    this.select(number > 0 ? this.surfacesOf((each) => each.entity === number) : [], describeEntity(entity));
    if (entity.place) this.visitPlace(entity.place);
  }

  visitAll() {
    const { center, radius } = this.surfaces.bounds.getBoundingSphere(new Sphere());
    this.flight.visit(center, 1.3 * Math.max(radius, 64), 50, 45);
  }

  visitSpawn() {
    const [x, y, z, pitch, yaw] = this.data.spawn;
    this.flight.visit(Flight.forwardOf(pitch, yaw).multiplyScalar(256).add({ x, y, z }), 256, pitch, yaw);
  }
}
