// The last build step of packages/harnesses. It bundles JavaScript's runner and each program of its builder, since loading
// their modules one by one takes longer than most of their work.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { build } from 'esbuild';
import { wayTo } from './shell.mjs';

const BUILDER = resolve('dist/javascript/builder');
const RUNNER = resolve('dist/javascript/runner');
const OPTIONS = { bundle: true, packages: 'external', platform: 'node', format: 'esm', target: 'node18', write: false };
/** Node's import hooks load the last two by their paths, and they must share the runner's state. */
const RUNNER_ENTRIES = [
  'main.js',
  'files/list-files.js',
  'files/scripts/tinybench.js',
  'files/scripts/benchmark-js/stand-in.js',
];

/** A module that moves to `folder` finds its files from where it would have been. */
function movingTo(folder) {
  function locate({ path }) {
    const url = `new URL(${JSON.stringify(wayTo(folder, path))}, import.meta.url).href`;
    return { contents: readFileSync(path, 'utf8').replace(/(?<=new URL\(.*, )import\.meta\.url/g, url) };
  }
  return [{ name: 'perfbot', setup: ({ onLoad }) => onLoad({ filter: /\.js$/ }, locate) }];
}

async function bundleBuilder() {
  const modules = readdirSync(BUILDER, { recursive: true })
    .filter((path) => path.endsWith('.js'))
    .map((path) => join(BUILDER, path));
  const { metafile } = await build({ ...OPTIONS, entryPoints: modules, outdir: BUILDER, metafile: true });
  const imported = Object.values(metafile.inputs).flatMap(({ imports }) => imports.map(({ path }) => resolve(path)));
  const bundle = async (path) => {
    const { outputFiles } = await build({ ...OPTIONS, entryPoints: [path], plugins: movingTo(dirname(path)) });
    return { path, text: outputFiles[0].text };
  };
  return Promise.all(modules.filter((path) => !imported.includes(path)).map(bundle));
}

/** In chunks, so that a launch loads only its own harness's stand-in. A profile reads their maps. */
async function bundleRunner() {
  const entryPoints = RUNNER_ENTRIES.map((path) => join(RUNNER, path));
  const chunks = { splitting: true, sourcemap: 'external', sourcesContent: false };
  return (await build({ ...OPTIONS, ...chunks, entryPoints, outdir: RUNNER, plugins: movingTo(RUNNER) })).outputFiles;
}

for (const { path, text } of (await Promise.all([bundleBuilder(), bundleRunner()])).flat()) writeFileSync(path, text);
