// Finds where to stand to look at a place.
import { Ray } from 'three';
import { Flight } from './flight.js';

const REACH = 192;
const WALL_CLEARANCE = 16;

/** The reach, pitch and yaw of the clearest view, from inside the map if there is one. */
export function vantageOf(point, { surfaces, visibility, drawing, flight }) {
  let best = { score: -Infinity };
  for (const pitch of [15, 55, -35]) {
    for (let turn = 0; turn < 360; turn += 45) {
      const yaw = flight.yaw + turn;
      const ray = new Ray(point, Flight.forwardOf(pitch, yaw).negate());
      const wall = surfaces.trace(ray, (number) => drawing.kindOf(surfaces.list[number]) !== 'tool');
      const reach = Math.max(Math.min((wall?.distance ?? Infinity) - WALL_CLEARANCE, REACH), WALL_CLEARANCE);
      // A leaked map has no clusters, but a ray that meets a wall is likely inside it.
      const isInside = visibility.clusterAt(ray.at(reach, point.clone())) >= 0;
      const score = reach * (isInside ? 4 : 1) * (wall ? 2 : 1);
      if (score > best.score) best = { score, view: [reach, pitch, yaw] };
    }
  }
  return best.view;
}
