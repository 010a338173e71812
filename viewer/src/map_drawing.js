// Draws the surfaces. All that differs between them is in tables that the shader reads.
import {
  BufferAttribute, BufferGeometry, DataArrayTexture, DataTexture, DoubleSide, FloatType, FrontSide, GLSL3, Group,
  LinearFilter, LineSegments, Mesh, RawShaderMaterial, RGBAFormat, RGBFormat, Sphere, UnsignedInt5999Type,
} from 'three';
import { stackPictures } from './pictures.js';
import fragmentShader from './surface.frag.glsl';
import vertexShader from './surface.vert.glsl';
import { RAMP, VIEWS } from './views.js';

/** In the order of Scene::Material::Kind. */
export const KINDS = ['opaque', 'cut_out', 'sky', 'translucent', 'additive', 'tool'];

const NO_STYLE = 255;
/** The layers are drawn in order, and before any overlay. */
const MOST_LAYERS = 8;

const EDGE_SHADER = `precision highp float;
uniform vec4 ink;
out vec4 colour;
void main() { colour = vec4(ink.rgb * ink.a, ink.a); }`;

function tableOf(records) {
  const width = 2048;
  const height = Math.floor(records / width) + 1;
  const table = new DataTexture(new Float32Array(4 * width * height), width, height, RGBAFormat, FloatType);
  table.needsUpdate = true;
  return table;
}

const numbered = (prefix, names) => names.map((name, i) => [`${prefix}_${name.toUpperCase()}`, i]);

export class MapDrawing extends Group {
  constructor(data, surfaces, renderer) {
    super();
    Object.assign(this, { data, surfaces, lights: [] });
    const { stacks, slots } = stackPictures(data, renderer);
    const materials = tableOf(3 * data.materials.length);
    data.materials.forEach(({ colour, alpha, pictures, kind, isSelfShadowed }, i) => {
      const places = pictures.map((picture) => slots[picture] ?? -1);
      materials.image.data.set([...colour, alpha, ...places, kind, isSelfShadowed], 12 * i);
    });
    this.states = tableOf(surfaces.list.length);
    const values = {
      stacks, materials, states: this.states, charts: null, lightmaps: null, styleLevels: new Float32Array(256),
      ramp: RAMP.flat(), lightGamma: data.lightGamma, exposure: 1, view: 0, bumpMap: -1, ignoresPvs: false,
      showsSky: true,
    };
    this.uniforms = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));

    const ofKinds = (...kinds) => surfaces.list.filter((each) => kinds.includes(this.kindOf(each)));
    const addBothSides = (list, options) => [FrontSide, DoubleSide].forEach((side) => {
      const those = list.filter(({ material }) => data.materials[material].isTwoSided === (side === DoubleSide));
      if (those.length > 0) this.addLayer(Mesh, surfaces.triangleIndex(those), { ...options, side });
    });
    const solid = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
    const blended = { transparent: true, premultipliedAlpha: true, depthWrite: false };
    const lines = (ink, ignoresPvs) => ({
      ...blended, fragmentShader: EDGE_SHADER,
      uniforms: { ...this.uniforms, ink: { value: ink }, ignoresPvs: { value: ignoresPvs } },
    });
    const rims = surfaces.edgeIndex(surfaces.list.filter((each) => each.face >= 0 && this.kindOf(each) !== 'tool'));
    // What a frozen PVS hides is a faint backdrop to what it draws.
    this.ghosts = this.addLayer(LineSegments, rims, { ...lines([0.15, 0.18, 0.23, 1], true), transparent: false });
    addBothSides(ofKinds('opaque', 'cut_out', 'sky'), solid);
    addBothSides(ofKinds('translucent', 'additive'), blended);
    this.tools = this.addLayer(Mesh, surfaces.triangleIndex(ofKinds('tool')), blended);
    this.edges = this.addLayer(LineSegments, rims, lines([0, 0, 0, 0.55], false));
    this.outline = this.addLayer(LineSegments, surfaces.edgeIndex([]), { ...lines([1, 0.7, 0.2, 1], true), depthTest: false });
  }

  kindOf(surface) { return KINDS[this.data.materials[surface.material].kind]; }

  addLayer(Type, index, options) {
    const geometry = new BufferGeometry().setIndex(index);
    Object.assign(geometry.attributes, this.surfaces.attributes);
    geometry.boundingSphere = this.surfaces.bounds.getBoundingSphere(new Sphere());
    const layer = new Type(geometry, new RawShaderMaterial({
      glslVersion: GLSL3, vertexShader, fragmentShader, uniforms: this.uniforms, ...options,
      defines: Object.fromEntries([...numbered('KIND', KINDS), ...numbered('VIEW', VIEWS.map((view) => view.id))]),
    }));
    Object.assign(layer, { frustumCulled: false, renderOrder: this.children.length - MOST_LAYERS });
    this.add(layer);
    return layer;
  }

  loadLight(range) {
    const { data, surfaces } = this;
    const { width, height, pages } = data.ranges[range];
    const lightmaps = Object.assign(new DataArrayTexture(data.words(`lightmaps${range}`), width, height, pages), {
      format: RGBFormat, type: UnsignedInt5999Type, minFilter: LinearFilter, magFilter: LinearFilter, needsUpdate: true,
    });
    const faceCharts = data.table(`charts${range}`);
    const charts = tableOf(3 * surfaces.list.length);
    const baked = data.words(`propLight${range}`);
    const propLight = new BufferAttribute(new Uint32Array(surfaces.attributes.position.count), 1);
    let taken = 0;
    surfaces.list.forEach(({ face, material, start, vertexCount }, i) => {
      if (face < 0) {
        propLight.array.set(baked.subarray(taken, taken += vertexCount), start);
        charts.image.data.set([0, 0, 0, -1, NO_STYLE, NO_STYLE, NO_STYLE, NO_STYLE, 0, 0, 0, material], 12 * i);
        return;
      }
      const { x, y, page, maps, style0, style1, style2, style3, mapStep, styleStep } = faceCharts[face];
      charts.image.data.set([x, y, page, maps, style0, style1, style2, style3,
        mapStep, styleStep, surfaces.faces[face].luxelSize, material], 12 * i);
    });
    return { lightmaps, charts, propLight, faceCharts };
  }

  /** `range` is a place in the data's list of them. */
  setRange(range) {
    this.light = this.lights[range] ??= this.loadLight(range);
    this.uniforms.lightmaps.value = this.light.lightmaps;
    this.uniforms.charts.value = this.light.charts;
    for (const layer of this.children) layer.geometry.setAttribute('propLight', this.light.propLight);
  }

  /** Each argument is given a surface's number. Heat runs from 0 to 1, or is negative for none. */
  setStates(isShown, heatOf) {
    const { data } = this.states.image;
    for (let i = 0; i < this.surfaces.list.length; ++i) {
      data[4 * i] = isShown(i);
      data[4 * i + 1] = heatOf(i);
    }
    this.states.needsUpdate = true;
  }

  isShown(number) {
    const kindsShown = { tool: this.tools.visible, sky: this.uniforms.showsSky.value };
    return this.states.image.data[4 * number] > 0 && (kindsShown[this.kindOf(this.surfaces.list[number])] ?? true);
  }

  select(surfaces) { this.outline.geometry.setIndex(this.surfaces.edgeIndex(surfaces)); }
}
