// Bundles the page and writes it as a C++ file: node bundle.js OUTPUT, with the packages in NODE_PATH.
const { createHash } = require('node:crypto');
const { readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { buildSync } = require('esbuild');

const packages = process.env.NODE_PATH;

function bundle(entry) {
  return buildSync({
    entryPoints: [join(__dirname, 'src', entry)],
    nodePaths: [packages],
    loader: { '.glsl': 'text' },
    legalComments: 'none',
    bundle: true,
    minify: true,
    write: false,
  }).outputFiles[0].text;
}

const licence = readFileSync(join(packages, 'three', 'LICENSE'), 'utf8');
const script = `/* This page holds three.js.\n\n${licence}*/\n${bundle('main.js')}`;
const parts = { style: bundle('page.css'), script, scriptHash: createHash('sha256').update(script).digest('base64') };
const page = readFileSync(join(__dirname, 'src', 'page.html'), 'utf8').replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);

writeFileSync(process.argv[2], `namespace mapc {
extern const char* const kViewerPage;
const char* const kViewerPage = R"viewer(${page})viewer";
}
`);
