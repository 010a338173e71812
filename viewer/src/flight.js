// The camera, in the games' terms: z is up, and a positive pitch looks down.
import { MathUtils, PerspectiveCamera, Vector3 } from 'three';

const UP = new Vector3(0, 0, 1);
const UNITS_PER_SECOND = 480;
const HASTE = 4;
/** The time in which the speed comes most of the way to what the keys ask for. */
const SECONDS_TO_SPEED = 0.08;
const SECONDS_PER_TRIP = 0.5;

export class Flight {
  camera = new PerspectiveCamera(70, 1, 2, 4e5);
  position = this.camera.position;
  pitch = 0;
  yaw = 0;
  /** How far ahead the point is that an orbit goes round. */
  reach = 256;
  velocity = new Vector3();
  trip = null;
  hasMoved = true;

  constructor() { this.camera.up.copy(UP); }

  static forwardOf(pitch, yaw) {
    const [down, round] = [pitch, yaw].map(MathUtils.degToRad);
    return new Vector3(Math.cos(down) * Math.cos(round), Math.cos(down) * Math.sin(round), -Math.sin(down));
  }

  get forward() { return Flight.forwardOf(this.pitch, this.yaw); }

  get right() { return Flight.forwardOf(0, this.yaw - 90); }

  /** X, Y, Z, pitch and yaw. */
  get pose() { return [...this.position, this.pitch, this.yaw]; }

  set pose([x, y, z, pitch, yaw]) {
    this.position.set(x, y, z);
    Object.assign(this, { pitch: MathUtils.clamp(pitch, -89.9, 89.9), yaw, trip: null, hasMoved: true });
  }

  turn(down, left) { this.pose = [...this.position, this.pitch + down, this.yaw + left]; }

  shift(offset) { this.pose = [...offset.add(this.position), this.pitch, this.yaw]; }

  orbit(down, left) {
    const pivot = this.forward.multiplyScalar(this.reach).add(this.position);
    this.turn(down, left);
    this.position.copy(pivot).addScaledVector(this.forward, -this.reach);
  }

  /** Goes to look at a point from this far away. */
  visit(point, reach, pitch, yaw) {
    const place = Flight.forwardOf(pitch, yaw).multiplyScalar(-reach).add(point);
    const shortestYaw = this.yaw + MathUtils.euclideanModulo(yaw - this.yaw + 180, 360) - 180;
    this.reach = reach;
    this.trip = { from: this.pose, to: [...place, pitch, shortestYaw], share: 0 };
  }

  /** `push` is forward, right and up, each from -1 to 1. */
  advance(seconds, push, hurries) {
    const wanted = this.forward.multiplyScalar(push[0]).addScaledVector(this.right, push[1]).addScaledVector(UP, push[2]);
    wanted.setLength(UNITS_PER_SECOND * (hurries ? HASTE : 1));
    this.velocity.lerp(wanted, 1 - Math.exp(-seconds / SECONDS_TO_SPEED));
    if (this.velocity.length() > 2) this.shift(this.velocity.clone().multiplyScalar(seconds));

    const { trip } = this;
    if (trip) {
      trip.share += seconds / SECONDS_PER_TRIP;
      this.pose = trip.from.map((from, i) => MathUtils.lerp(from, trip.to[i], MathUtils.smoothstep(trip.share, 0, 1)));
      if (trip.share < 1) this.trip = trip;
    }
    this.camera.lookAt(this.forward.add(this.position));
    this.camera.updateMatrixWorld();
  }
}
