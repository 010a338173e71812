// Reads the blocks that src/inspect/view/page_data.cpp puts into the page: deflated, then in base64.

async function inflate(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; ++i) bytes[i] = binary.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'))).arrayBuffer();
}

export async function loadData() {
  const blocks = new Map();
  await Promise.all([...document.querySelectorAll('script[data-block]')].map(async (holder) => {
    blocks.set(holder.dataset.block, await inflate(holder.textContent));
    holder.remove();
  }));
  const manifest = JSON.parse(new TextDecoder().decode(blocks.get('manifest')));

  return {
    ...manifest,
    bytes: (name) => new Uint8Array(blocks.get(name)),
    words: (name) => new Uint32Array(blocks.get(name)),
    floats: (name) => new Float32Array(blocks.get(name)),

    /** An object for each row. */
    table(name) {
      const columns = manifest.tables[name];
      const cells = new Float64Array(blocks.get(name));
      return Array.from({ length: cells.length / columns.length }, (_, index) => {
        const row = {};
        columns.forEach((column, i) => { row[column] = cells[index * columns.length + i]; });
        return row;
      });
    },

    /** For each polygon or path, x, y and z of each of its points. */
    pointLists(name) {
      const points = this.floats(`${name}.points`);
      let end = 0;
      return Array.from(this.words(`${name}.counts`), (count) => points.subarray(end, end += 3 * count));
    },
  };
}
