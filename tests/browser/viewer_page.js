// Works a page of `mapc view` as its user would.
const assert = require('node:assert/strict');
const { pathToFileURL } = require('node:url');

class ViewerPage {
  constructor(page) { this.page = page; }

  async open(file) {
    await this.page.goto(pathToFileURL(file).href);
    await this.page.waitForFunction(() => !document.getElementById('notice').textContent.startsWith('Loading'));
    assert.doesNotMatch(await this.text('#notice'), /cannot be shown/);
    await this.drawn();
  }

  drawn() { return this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))); }

  text(selector) { return this.page.locator(selector).textContent(); }

  /** X, Y, Z, pitch and yaw. */
  async pose() { return (await this.text('#place')).split(' ').map(Number); }

  /** Waits for the camera to come to rest. */
  async settledPose() {
    for (let last; ;) {
      await this.drawn();
      await this.drawn();
      const pose = await this.pose();
      if (`${pose}` === last) return pose;
      last = `${pose}`;
    }
  }

  async goTo(...pose) {
    await this.page.evaluate((address) => new Promise((done) => {
      history.replaceState(null, '', '#');
      addEventListener('hashchange', () => done(), { once: true });
      location.hash = address;
    }), `${pose}`);
    await this.drawn();
  }

  lookDownOn([x, y, z]) { return this.goTo(x, y, z + 48, 90, 0); }

  async press(key) {
    await this.page.keyboard.press(key);
    await this.drawn();
  }

  /** The mean colour of a square in the middle of the picture. */
  async colour(side = 2) {
    await this.drawn();
    return this.page.evaluate((size) => {
      const picture = document.getElementById('picture');
      const copy = new OffscreenCanvas(size, size).getContext('2d', { willReadFrequently: true });
      copy.drawImage(picture, (size - picture.width) / 2, (size - picture.height) / 2);
      const sums = [0, 0, 0, 0];
      copy.getImageData(0, 0, size, size).data.forEach((byte, i) => { sums[i % 4] += byte / size / size; });
      return sums.slice(0, 3);
    }, side);
  }

  /** Clicks the middle of the picture, and gives what is said of it. */
  async select() {
    const { width, height } = this.page.viewportSize();
    await this.page.mouse.click(width / 2, height / 2);
    return this.selection();
  }

  selection() {
    return this.page.$$eval('#selection dt', (keys) => Object.fromEntries(keys.map((key) => [key.textContent, key.nextSibling.textContent])));
  }
}

module.exports = { ViewerPage };
