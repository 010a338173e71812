// Stacks the map's pictures in a few array textures, by size, so that no material needs a call of its own.
import { DataArrayTexture, LinearFilter, LinearMipmapLinearFilter, RepeatWrapping } from 'three';

const SIDES = [64, 128, 256, 512];

/** Fills a square layer with a repeating picture of any size. */
function stretch(pixels, width, height, layer, side) {
  if (width === side && height === side) return layer.set(pixels);
  const tapsOf = (size) => Array.from({ length: side }, (_, i) => {
    const at = (i + 0.5) * size / side - 0.5 + size;
    return [Math.floor(at) % size, (Math.floor(at) + 1) % size, at % 1];
  });
  const columns = tapsOf(width);
  let to = 0;
  for (const [top, bottom, down] of tapsOf(height)) {
    for (const [left, right, across] of columns) {
      for (let channel = 0; channel < 4; ++channel) {
        const upper = 4 * top * width + channel;
        const lower = 4 * bottom * width + channel;
        layer[to++] = 0.5
          + (1 - down) * ((1 - across) * pixels[upper + 4 * left] + across * pixels[upper + 4 * right])
          + down * ((1 - across) * pixels[lower + 4 * left] + across * pixels[lower + 4 * right]);
      }
    }
  }
}

/** Gives the stacks, and for each picture its slot: its layer times the number of stacks, plus its stack. */
export function stackPictures(data, renderer) {
  const gl = renderer.getContext();
  const mostLayers = gl.getParameter(gl.MAX_ARRAY_TEXTURE_LAYERS);
  const members = SIDES.map(() => []);
  const slots = data.pictures.map(({ width, height }, picture) => {
    const withRoom = SIDES.filter((_, stack) => members[stack].length < mostLayers);
    const stack = SIDES.indexOf(withRoom.find((side) => side >= Math.max(width, height)) ?? withRoom.at(-1));
    return stack < 0 ? -1 : (members[stack].push(picture) - 1) * SIDES.length + stack;
  });

  const stacks = SIDES.map((side, stack) => {
    const layers = Math.max(members[stack].length, 1);
    const pixels = new Uint8Array(4 * side * side * layers);
    members[stack].forEach((picture, layer) => {
      const { width, height } = data.pictures[picture];
      stretch(data.bytes(`picture${picture}`), width, height, pixels.subarray(4 * side * side * layer), side);
    });
    return Object.assign(new DataArrayTexture(pixels, side, side, layers), {
      wrapS: RepeatWrapping, wrapT: RepeatWrapping, magFilter: LinearFilter, minFilter: LinearMipmapLinearFilter,
      generateMipmaps: true, anisotropy: 8, needsUpdate: true,
    });
  });
  return { stacks, slots };
}
