// Tries the .glb files that export_test.cpp leaves in the working folder.
const assert = require('node:assert/strict');
const { readdirSync, readFileSync } = require('node:fs');
const { delimiter, join } = require('node:path');
const { buildSync } = require('esbuild');
const { validateBytes } = require('gltf-validator');
const { assertNear, withPage } = require('./browser.js');

/** Of the floor's red stripes, on which the samples lie. */
const RED = ((200 / 255 + 0.055) / 1.055) ** 2.4;

withPage(async (page) => {
  for (const file of readdirSync('.').filter((name) => name.endsWith('.glb'))) {
    const { issues, info } = await validateBytes(new Uint8Array(readFileSync(file)));
    assert.deepEqual(issues.messages.filter(({ severity }) => severity === 0), [], file);
    assert(info.totalTriangleCount > 50);
  }

  const { outputFiles } = buildSync({
    entryPoints: [join(__dirname, 'loader.mjs')], nodePaths: process.env.NODE_PATH.split(delimiter), bundle: true, write: false,
  });
  await page.addScriptTag({ content: outputFiles[0].text });
  for (const [target, samples] of Object.entries(JSON.parse(readFileSync('expected.json')))) {
    const seen = await page.evaluate((given) => window.lookAt(...given),
      [[...readFileSync(`${target}.glb`)], samples.map(({ point }) => point)]);
    samples.forEach(({ point, light }, i) => {
      assertNear(seen[i].light, light, 0.03 + 0.03 * Math.max(...light), `${target}: the light at ${point}`);
      const grey = Math.min((light[0] + light[1] + light[2]) / 3, 1);
      assertNear(seen[i].stock, [RED * grey], 0.02, `${target}: the stock material at ${point}`);
    });
  }
});
