// The lists on the right: messages, limits and entities.
import { byId, element, grouped, placeText, press } from './dom.js';

/** More would only slow the page; the filter finds the rest. */
const MOST_ENTITIES = 200;

function messageList(viewer) {
  const rank = ({ severity }) => ['error', 'warning', 'note'].indexOf(severity);
  const entries = [...viewer.data.messages].sort((a, b) => rank(a) - rank(b)).map((each) => {
    const { severity, message, code, where, hint, place } = each;
    return element(place ? 'button' : 'div',
      { className: `entry ${severity}`, title: hint, onclick: place && (() => viewer.visitPlace(place)) },
      message, element('small', {}, [code, where, place && `go to ${placeText(place)}`].filter(Boolean).join(' · ')));
  });
  return entries.length > 0 ? entries : [element('small', {}, 'Nothing to report.')];
}

function limitList({ data }) {
  const share = ({ count, limit }) => count / limit;
  return [element('small', {}, `For ${data.target}`), ...[...data.limits].sort((a, b) => share(b) - share(a)).map((usage) =>
    element('div', { className: 'limit' }, usage.what,
      element('small', {}, `${grouped(usage.count)} of ${grouped(usage.limit)} (${Math.round(100 * share(usage))}%)`),
      element('meter', { value: share(usage), low: 0.8, high: 0.99, optimum: 0 })))];
}

function entityList(viewer) {
  const filter = element('input', { type: 'search', placeholder: 'Filter by any key or value' });
  const list = element('div');
  filter.oninput = () => {
    const wanted = filter.value.toLowerCase();
    const found = viewer.data.entities.filter(({ pairs }) => pairs.flat().some((text) => text.toLowerCase().includes(wanted)));
    list.replaceChildren(...found.slice(0, MOST_ENTITIES).map((entity) =>
      element('button', { className: 'entry', onclick: () => viewer.visitEntity(entity) },
        entity.className, element('small', {}, entity.name))));
    if (found.length > MOST_ENTITIES) list.append(element('small', {}, `and ${grouped(found.length - MOST_ENTITIES)} more`));
  };
  filter.oninput();
  return [filter, list];
}

export function showReport(viewer) {
  const { messages } = viewer.data;
  const tabs = [[`Messages (${messages.length})`, messageList], ['Limits', limitList], ['Entities', entityList]];
  const body = element('div');
  const buttons = tabs.map(([label, list], tab) => element('button', {
    onclick() {
      press(buttons, tab);
      body.replaceChildren(element('div', {}, ...list(viewer)));
    },
  }, label));
  byId('lists').append(element('nav', {}, ...buttons), body);
  buttons[0].click();
  byId('lists').open = messages.some(({ severity }) => severity !== 'note');
}
