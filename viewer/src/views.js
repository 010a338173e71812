/** The ways to colour the map. The shader relies on their order. */
export const VIEWS = [
  { id: 'textured', label: 'Textured' },
  { id: 'light', label: 'Light only' },
  { id: 'unlit', label: 'Unlit' },
  { id: 'density', label: 'Luxel density' },
  { id: 'drawn', label: 'Drawn faces' },
  { id: 'cost', label: 'Vis cost' },
];

/** From cheap to dear, as displayed. It grows lighter all the way, so it reads without its hues. */
export const RAMP = [[0.2, 0.22, 0.55], [0.13, 0.52, 0.66], [0.3, 0.74, 0.45], [0.98, 0.75, 0.2], [1, 0.95, 0.75]];
