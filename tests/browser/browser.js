// Starts the Chromium on the PATH, or the one that CHROMIUM names, with no network.
const assert = require('node:assert/strict');
const { existsSync } = require('node:fs');
const { delimiter, join } = require('node:path');
const { chromium } = require('playwright-core');

/** Gives `use` a page. Fails on any error in that, any dialog, and any request for more than local data. */
async function withPage(use) {
  const executablePath = process.env.CHROMIUM
    ?? process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium')).find(existsSync);
  assert(executablePath, 'chromium is not on the PATH');
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu-compositing', '--use-angle=swiftshader', '--enable-unsafe-swiftshader'] });
  const faults = [];
  try {
    // The pixels are drawn in software, so there are few.
    const page = await browser.newPage({ viewport: { width: 800, height: 600 }, deviceScaleFactor: 0.25, offline: true });
    page.setDefaultTimeout(180_000);
    page.on('pageerror', (error) => faults.push(error.stack));
    page.on('console', (message) => {
      if (message.type() === 'error' || /GL_INVALID|INVALID_/.test(message.text())) faults.push(message.text());
    });
    page.on('dialog', (dialog) => { faults.push('a dialog opened'); dialog.dismiss(); });
    page.on('request', (request) => { if (!/^(file|blob|data):/.test(request.url())) faults.push(request.url()); });
    await use(page);
  } finally {
    await browser.close();
    faults.forEach((fault) => console.error(fault));
  }
  assert.equal(faults.length, 0);
}

function assertNear(found, wanted, tolerance, what) {
  assert(wanted.every((value, i) => Math.abs(found[i] - value) <= tolerance), `${what}: found ${found}, wanted ${wanted}`);
}

module.exports = { assertNear, withPage };
