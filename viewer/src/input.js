// Turns the mouse and the keys into flight.

const DEGREES_PER_PIXEL = 0.2;
/** A press that moves fewer pixels is a click. */
const SHORTEST_DRAG = 4;
/** Forward, right and up, by the keys' places rather than their letters. */
const AXES = [
  [['KeyW', 'ArrowUp'], ['KeyS', 'ArrowDown']],
  [['KeyD', 'ArrowRight'], ['KeyA', 'ArrowLeft']],
  [['KeyE'], ['KeyQ']],
];

export class Input {
  orbits = false;
  held = new Set();
  /** What to do on a key, by its code. */
  shortcuts = new Map();

  constructor(canvas, flight, onClick) {
    let travel = 0;
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    canvas.addEventListener('pointerdown', (event) => {
      travel = 0;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener('pointermove', (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) return;
      travel += Math.hypot(event.movementX, event.movementY);
      if (travel >= SHORTEST_DRAG) this.drag(flight, event, canvas.clientHeight);
    });
    canvas.addEventListener('pointerup', (event) => {
      if (travel < SHORTEST_DRAG && event.button === 0) onClick(event);
    });
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      const notches = -event.deltaY / 100;
      const step = this.orbits ? flight.reach * (1 - 0.85 ** notches) : 64 * notches;
      if (this.orbits) flight.reach -= step;
      flight.shift(flight.forward.multiplyScalar(step));
    }, { passive: false });

    addEventListener('keydown', (event) => {
      const isForControl = event.target.matches('[type=search], select')
        || (event.target.matches('[type=range]') && event.code.startsWith('Arrow'));
      if (isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
      this.held.add(event.code);
      if (!event.repeat) this.shortcuts.get(event.code)?.();
    });
    addEventListener('keyup', (event) => this.held.delete(event.code));
    addEventListener('blur', () => this.held.clear());
  }

  drag(flight, { movementX, movementY, buttons }, height) {
    const pans = (buttons & 4) !== 0 || (this.orbits && (buttons & 2) !== 0);
    if (pans) {
      const { forward, right } = flight;
      const offset = right.clone().cross(forward).multiplyScalar(movementY).addScaledVector(right, -movementX);
      flight.shift(offset.multiplyScalar(1.4 * flight.reach / height));
    } else {
      flight[this.orbits ? 'orbit' : 'turn'](DEGREES_PER_PIXEL * movementY, -DEGREES_PER_PIXEL * movementX);
    }
  }

  get push() {
    const isHeld = (codes) => codes.some((code) => this.held.has(code));
    return AXES.map(([more, less]) => isHeld(more) - isHeld(less));
  }

  get hurries() { return this.held.has('ShiftLeft') || this.held.has('ShiftRight'); }
}
