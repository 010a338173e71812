/** Makes an element. Strings among the children become text, never markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== undefined && child !== false));
  return made;
}

export const byId = (id) => document.getElementById(id);

export const grouped = (number) => number.toLocaleString('en');

export const placeText = (point) => [...point].map((coordinate) => Math.round(coordinate)).join(' ');

/** Marks one of a row of buttons as the chosen one. */
export function press(buttons, chosen) {
  buttons.forEach((button, i) => button.setAttribute('aria-pressed', i === chosen));
}
