// Tries the pages of the showroom that viewer_test.cpp leaves in the working folder.
const assert = require('node:assert/strict');
const { readFileSync } = require('node:fs');
const { assertNear, withPage } = require('./browser.js');
const { ViewerPage } = require('./viewer_page.js');

const expected = JSON.parse(readFileSync('expected.json'));
const isSource = expected.target === 'hl2';
const [lit, shadowed] = expected.samples;
const RED = [200, 40, 40];

const shown = (light) => light.map((channel) => 255 * Math.min(channel, 1) ** (1 / 2.2));
const difference = (a, b) => Math.max(...a.map((channel, i) => Math.abs(channel - b[i])));

async function moves(view, page) {
  const start = await view.pose();
  assertNear(start, [-200, 0], 0, 'the spawn point');
  await page.keyboard.down('w');
  await page.waitForFunction(() => parseInt(document.getElementById('place').textContent) > -190);
  await page.keyboard.up('w');
  assertNear((await view.settledPose()).slice(1), start.slice(1), 0, 'flying straight on');

  const drag = async () => {
    await view.goTo(0, 0, 48, 0, 0);
    await page.mouse.move(400, 300);
    await page.mouse.down();
    await page.mouse.move(300, 300);
    await page.mouse.up();
    return view.settledPose();
  };
  assertNear(await drag(), [0, 0, 48, 0, 20], 0, 'looking round');
  await view.goTo(0, 0, 48, 0, 0);
  await view.press('x');
  assertNear(await drag(), [15, -88, 48, 0, 20], 1, 'an orbit round the wall ahead');
  await view.press('z');
}

async function showsLight(view, page) {
  await view.press('3');
  await view.lookDownOn(lit.point);
  assertNear(await view.colour(), RED, 12, 'the texture');
  await view.lookDownOn([-80, 8, 0]);
  assertNear(await view.colour(), [40, 40, 200], 12, 'the next stripe');

  await view.press('2');
  if (isSource) {
    await view.lookDownOn([-230, 0, 0]);
    const tilted = await view.colour();
    await page.getByLabel('Bump').selectOption('Off');
    const flat = await view.colour();
    assert(tilted[2] < flat[2] - 30, `normals that lean away from the lamp get less light: ${tilted} and ${flat}`);
  }
  assert(difference(shown(lit.light), shown(shadowed.light)) > 50);
  for (const { point, light } of expected.samples) {
    await view.lookDownOn(point);
    assertNear(await view.colour(), shown(light), 4, `the light at ${point}`);
  }
  await page.getByLabel(expected.markup).check();
  assertNear(await view.colour(), shown(expected.switchedOn.light), 4, 'the lamp switched on');

  await view.lookDownOn(lit.point);
  await page.getByLabel('Exposure').fill('-3');
  const dimmed = lit.light.map((channel) => channel / 8);
  assertNear(await view.colour(), shown(dimmed), 4, 'three stops down');
  if (isSource) {
    await page.getByLabel('Range').selectOption('HDR');
    assertNear(await view.colour(), shown(dimmed), 4, 'the HDR light');
  }
  await view.press('1');
  assertNear(await view.colour(), shown(dimmed.map((channel, i) => channel * (RED[i] / 255) ** 2.2)), 4, 'lit and textured');
  await page.getByLabel('Exposure').fill('0');
}

async function showsVisibility(view) {
  await view.goTo(-230, -200, 200, 20, 35);
  let last = await view.colour(100);
  for (const [key, legend] of [['4', /luxel/], ['5', /Faces/], ['6', /vis/], ['3'], ['p'], ['l'], ['c'], ['g']]) {
    await view.press(key);
    const colour = await view.colour(100);
    assert.notDeepEqual(colour, last, `the key ${key} changes the picture`);
    if (legend) assert.match(await view.text('#legend'), legend);
    last = colour;
  }
  assert(parseInt(await view.text('#calls')) < 20);
  for (const key of 'plcg') await view.press(key);

  const [drawn, all] = (await view.text('#drawn')).match(/\d+/g).map(Number);
  assert(drawn > 0 && drawn < all);
  await view.press('f');
  await view.lookDownOn([1040, 20, 0]);
  assert(Math.max(...await view.colour()) < 60, 'the far end is not in the frozen PVS');
  await view.lookDownOn(lit.point);
  assertNear(await view.colour(), RED, 12, 'the near end is');
  await view.press('f');
  await view.lookDownOn([1040, 20, 0]);
  assertNear(await view.colour(), RED, 12, 'the far end, thawed');
}

async function tellsOfThings(view, page) {
  await view.lookDownOn(lit.point);
  const face = await view.select();
  assert.equal(face.Material, 'stripes');
  assert.equal(face['Side id'], isSource ? `${expected.floorSide}` : undefined);
  await view.goTo(-170, -170, 150, 90, 0);
  assert.equal((await view.select()).classname, undefined);
  await view.press('t');
  assert.equal((await view.select()).classname, 'trigger_once');
  if (isSource) {
    await view.goTo(1100, 150, 100, 90, 0);
    assert.equal((await view.select()).Point, '1100 150 40');
    await view.lookDownOn([-84, 150, 16]);
    assert((await view.colour())[0] > 100);
    assert.equal((await view.select()).Model, 'models/crate.mdl');
  }

  await page.$eval('#lists', (lists) => { lists.open = true; });
  await page.getByRole('button', { name: 'Limits' }).click();
  assert.match(await view.text('#lists'), /faces\d+ of [\d,]+/);
  await page.getByRole('button', { name: 'Entities' }).click();
  await page.getByRole('searchbox').fill('onerror');
  await page.locator('#lists .entry').click();
  assert.equal((await view.selection()).targetname, expected.markup);
  assert.equal(await page.locator('img, b').count(), 0);
}

async function namesBrush(view) {
  await view.lookDownOn(lit.point);
  const face = await view.select();
  assert.equal(face['Brush id'], `${isSource ? expected.floorBrush : 0}`);
  assert(face.Source.startsWith(`${expected.mapFile}:`));
}

async function marksHole(view, page) {
  await page.getByRole('button', { name: /hole 1 is 64 by 64/ }).click();
  const [x, y, z] = await view.settledPose();
  assert(x > -256 && Math.hypot(x + 256, y, z - 128) < 220, `the camera is inside, by the hole: ${[x, y, z]}`);
  const [red, green] = await view.colour(6);
  assert(red > 1.8 * green && red > 100, 'the hole is marked in red');
  assert(await page.locator('#labels').getByText('hole 1').isVisible());
}

withPage(async (page) => {
  const view = new ViewerPage(page);
  await view.open('level.html');
  for (const step of [moves, showsLight, showsVisibility, tellsOfThings]) await step(view, page);
  await view.open('built.html');
  await namesBrush(view);
  await view.open('leaked.html');
  await namesBrush(view);
  await marksHole(view, page);
});
