import { loadData } from './data.js';
import { byId } from './dom.js';
import { showReport } from './report_panel.js';
import { showSettings } from './settings_panel.js';
import { Viewer } from './viewer.js';

/** After a pause, the camera does not make up for all of it. */
const LONGEST_FRAME = 0.25;

/** Keeps the camera in the address, as #X,Y,Z,PITCH,YAW, so that a reload stays in place. Returns whether it was there. */
function bindToAddress(flight) {
  const addressOf = (pose) => `#${pose.map((number) => +number.toFixed(1))}`;
  let written = addressOf(flight.pose);
  const read = (address) => {
    const pose = new URL(address).hash.slice(1).split(',').map(Number);
    const isPose = pose.length === 5 && pose.every(Number.isFinite);
    if (isPose) flight.pose = pose;
    return isPose;
  };
  addEventListener('hashchange', ({ newURL }) => read(newURL));
  setInterval(() => {
    const address = addressOf(flight.pose);
    if (address !== written) history.replaceState(null, '', written = address);
  }, 500);
  return read(location.href);
}

/** A map that starts in the dark would look like a page that has failed. */
function explainDarkness(viewer) {
  const side = 32;
  const thumbnail = new OffscreenCanvas(side, side).getContext('2d', { willReadFrequently: true });
  thumbnail.drawImage(viewer.canvas, 0, 0, side, side);
  const notice = byId('notice');
  notice.textContent = 'It is dark here. Raise the exposure, or press 3 for the unlit view.';
  notice.hidden = thumbnail.getImageData(0, 0, side, side).data.some((byte, i) => i % 4 < 3 && byte > 12);
  for (const type of ['keydown', 'pointerdown', 'hashchange']) addEventListener(type, () => { notice.hidden = true; }, { once: true });
}

async function start() {
  const data = await loadData();
  document.title = `${data.name} – mapc`;
  const viewer = new Viewer(data, byId('picture'));
  showSettings(viewer);
  showReport(viewer);
  if (data.spawn) viewer.flight.pose = data.spawn;
  if (!bindToAddress(viewer.flight) && !data.spawn) viewer.visitAll();

  let last;
  viewer.renderer.setAnimationLoop((milliseconds) => {
    const seconds = milliseconds / 1000;
    viewer.frame(seconds, Math.min(seconds - (last ?? seconds), LONGEST_FRAME));
    last = seconds;
  });
  viewer.frame(0, 0);
  explainDarkness(viewer);
}

// The map's data follows this script.
addEventListener('DOMContentLoaded', () => start().catch((error) => {
  byId('notice').textContent = `The map cannot be shown: ${error.message}`;
  throw error;
}));
