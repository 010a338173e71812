import { byId, element } from './dom.js';
import { RAMP } from './views.js';

/** Says what the ramp of colours stands for. Without a title, there is none. */
export function showLegend(title, ...marks) {
  byId('legend').hidden = !title;
  const ramp = element('div', { className: 'ramp' });
  ramp.style.background = `linear-gradient(to right, ${RAMP.map((colour) => `rgb(${colour.map((c) => 255 * c)})`)})`;
  const ends = element('div', { className: 'ends' }, ...marks.map((mark) => element('small', {}, mark)));
  byId('legend').replaceChildren(title ?? '', ramp, ends);
}
