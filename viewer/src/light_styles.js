// Light styles: lightmaps that the game animates or switches.

const FIRST_SWITCHABLE = 32;
const STEPS_PER_SECOND = 10;

// A letter to a step, from "a" for dark through "m" for as baked. All three families have these.
const PRESETS = [
  ['Steady', 'm'],
  ['Flicker A', 'mmnmmommommnonmmonqnmmo'],
  ['Slow, strong pulse', 'abcdefghijklmnopqrstuvwxyzyxwvutsrqponmlkjihgfedcba'],
  ['Candle A', 'mmmmmaaaaammmmmaaaaaabcdefgabcdefg'],
  ['Fast strobe', 'mamamamamama'],
  ['Gentle pulse', 'jklmnopqrstuvwxyzyxwvutsrqponmlkj'],
  ['Flicker B', 'nmonqnmomnmomomno'],
  ['Candle B', 'mmmaaaabcdefgmmmmaaaammmaamm'],
  ['Candle C', 'mmmaaammmaaammmabcdefaaaammmmabcdefmmmaaaa'],
  ['Slow strobe', 'aaaaaaaazzzzzzzz'],
  ['Fluorescent flicker', 'mmamammmmammamamaaamammma'],
  ['Slow pulse', 'abcdefghijklmnopqrrqponmlkjihgfedcba'],
];

export class LightStyles {
  constructor(data) {
    this.list = data.styles.map(({ style, name, startsOn }) => {
      const [preset, pattern] = PRESETS[style] ?? [style >= FIRST_SWITCHABLE ? 'Switchable' : 'Custom', 'm'];
      return { style, label: `${style}: ${name || preset}`, pattern, isOn: startsOn };
    });
    this.canAnimate = this.list.some(({ pattern }) => pattern.length > 1);
  }

  /** Sets each style's level at a time, or as baked without one. Returns whether any has changed. */
  update(levels, seconds) {
    let hasChanged = false;
    for (const { style, pattern, isOn } of this.list) {
      const letter = seconds === undefined ? 'm' : pattern[Math.floor(seconds * STEPS_PER_SECOND) % pattern.length];
      const level = Math.fround(isOn ? (letter.charCodeAt(0) - 97) / 12 : 0);
      hasChanged ||= levels[style] !== level;
      levels[style] = level;
    }
    return hasChanged;
  }
}
