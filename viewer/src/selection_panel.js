// Says what was clicked.
import { byId, element, grouped, placeText } from './dom.js';

function section(title, rows) {
  const cells = rows.filter(Boolean).flatMap(([key, value]) => [element('dt', {}, key), element('dd', {}, `${value}`)]);
  return [element('h2', {}, title), element('dl', {}, ...cells)];
}

export function describeEntity(entity) {
  return section('Entity', [entity.where && ['Source', entity.where], ...entity.pairs]);
}

export function describeSurface({ data, surfaces, drawing }, surface, point) {
  const { model, entity, staticProp } = data.instances[surface.instance];
  const common = [['Material', data.materials[surface.material].name], ['Point', placeText(point)]];
  const owner = entity > 0 ? describeEntity(data.entities[entity]) : [];
  if (model) return [...section(staticProp >= 0 ? `Static prop ${staticProp}` : 'Model', [['Model', model], ...common]), ...owner];

  const { side, brush, file, line, luxelSize, area, isDisplacement } = surfaces.faces[surface.face];
  const { maps, width, height, style0, style1, style2, style3 } = drawing.light.faceCharts[surface.face];
  return [...section(`${isDisplacement ? 'Displacement on face' : 'Face'} ${surface.face}`, [
    ...common,
    brush >= 0 && ['Brush id', brush],
    side >= 0 && ['Side id', side],
    file >= 0 && ['Source', `${data.files[file]}:${line}`],
    brush < 0 && side < 0 && ['Editor id', 'not in the BSP; mapc build --view shows it'],
    ['Area', grouped(Math.round(area))],
    maps > 0 && ['Lightmap', `${width} × ${height} at ${+luxelSize.toFixed(1)} units${maps > 1 ? ', bumped' : ''}`],
    maps > 0 && ['Styles', [style0, style1, style2, style3].filter((style) => style !== 255).join(', ') || 'none'],
  ]), ...owner];
}

export function showSelection(parts) {
  byId('selection').replaceChildren(...parts);
  byId('selection').hidden = parts.length === 0;
}
