// The controls on the left.
import { byId, element, press } from './dom.js';
import { VIEWS } from './views.js';

/** Each control writes into `viewer.settings`, and then has the viewer apply them. */
export function showSettings(viewer) {
  const { data, settings, input, visibility, styles } = viewer;
  const heading = (text) => element('h2', {}, text);
  const shortcut = (key, control) => input.shortcuts.set(`${/\d/.test(key) ? 'Digit' : 'Key'}${key}`, () => control.click());

  function checkbox(label, holder, field, { key, enabled = true } = {}) {
    const box = element('input', { type: 'checkbox', checked: holder[field], disabled: !enabled });
    box.onchange = () => { holder[field] = box.checked; viewer.apply(); };
    if (key) shortcut(key, box);
    return element('label', {}, box, label, key && element('kbd', { ariaHidden: true }, key));
  }

  function menu(label, field, choices) {
    const select = element('select', {}, ...choices.map(([value, text]) => element('option', { value }, text)));
    select.value = settings[field];
    select.onchange = () => { settings[field] = Number(select.value); select.blur(); viewer.apply(); };
    return element('label', {}, label, select);
  }

  function action(label, key, onclick) {
    const button = element('button', { onclick, title: `Key: ${key}` }, label);
    shortcut(key, button);
    return button;
  }

  const views = VIEWS.map(({ label }, view) => action(label, `${view + 1}`, () => {
    settings.view = view;
    press(views, view);
    viewer.apply();
  }));
  const isAvailable = { textured: data.isLit, light: data.isLit, unlit: true, density: data.isLit };
  VIEWS.forEach(({ id }, view) => { views[view].disabled = !(isAvailable[id] ?? visibility.hasPvs); });
  press(views, settings.view);

  const modes = [['Fly', 'Z'], ['Orbit', 'X']].map(([label, key], mode) => action(label, key, () => {
    press(modes, mode);
    viewer.setOrbiting(mode === 1);
  }));
  press(modes, 0);
  const overview = action('Overview', 'O', () => { modes[1].click(); viewer.visitAll(); });
  const spawn = action('Spawn point', 'R', () => { modes[0].click(); viewer.visitSpawn(); });
  spawn.disabled = !data.spawn;

  const stops = element('output', {}, '+0.0');
  const exposure = element('input', { type: 'range', min: -6, max: 6, step: 0.1, value: 0, ariaLabel: 'Exposure' });
  exposure.oninput = () => {
    settings.stops = exposure.valueAsNumber;
    stops.value = `${settings.stops < 0 ? '' : '+'}${settings.stops.toFixed(1)}`;
    viewer.apply();
  };

  const has = (block) => ({ enabled: data.bytes(block).length > 0 });
  const light = !data.isLit ? [] : [
    heading('Light'),
    element('label', {}, 'Exposure', exposure, stops),
    data.ranges.length > 1 && menu('Range', 'range', data.ranges.map(({ name }, i) => [i, name])),
    data.isBumped && menu('Bump', 'bumpMap', [[-1, 'By normal maps'], [0, 'Off'], [1, 'Map 1'], [2, 'Map 2'], [3, 'Map 3']]),
    styles.canAnimate && checkbox('Animate styles', settings, 'animates'),
    ...(styles.list.length > 1 ? styles.list.map((style) => checkbox(style.label, style, 'isOn')) : []),
  ];

  byId('title').textContent = data.name;
  byId('settings').append(element('div', {},
    heading('View'),
    element('div', { className: 'choices' }, ...views),
    heading('Camera'),
    element('div', { className: 'choices' }, ...modes, overview, spawn),
    heading('Show'),
    data.bytes('trails.counts').length > 0 && checkbox('Leaks', settings, 'leaks'),
    checkbox('Face edges', settings, 'edges', { key: 'G' }),
    checkbox('Props', settings, 'props', { enabled: data.instances.some(({ model }) => model) }),
    checkbox('Entities', settings, 'entities', { key: 'N' }),
    checkbox('Triggers', settings, 'tools', { key: 'T' }),
    checkbox('Ambient cubes', settings, 'probes', { key: 'C', ...has('probes0') }),
    checkbox('Portals', settings, 'portals', { key: 'P', ...has('portals.counts') }),
    checkbox('Leaves', settings, 'leaves', { key: 'L', ...has('facets.counts') }),
    checkbox('Only the PVS', settings, 'culls', { key: 'V', ...has('pvs') }),
    checkbox('Freeze the PVS', settings, 'isFrozen', { key: 'F', ...has('pvs') }),
    ...light));
  input.shortcuts.set('KeyH', () => document.body.classList.toggle('bare'));
}
