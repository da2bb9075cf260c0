// The last build step of packages/harnesses. Each of the programs that build JavaScript becomes one file, since loading
// its modules one by one takes longer than most of their work.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { build } from 'esbuild';

const BUILDER = resolve('dist/javascript/builder');
const OPTIONS = { bundle: true, packages: 'external', platform: 'node', format: 'esm', target: 'node18', write: false };

const modules = readdirSync(BUILDER, { recursive: true })
  .filter((path) => path.endsWith('.js'))
  .map((path) => join(BUILDER, path));
const { metafile } = await build({ ...OPTIONS, entryPoints: modules, outdir: BUILDER, metafile: true });
const imported = Object.values(metafile.inputs).flatMap(({ imports }) => imports.map(({ path }) => resolve(path)));

async function bundle(program) {
  // A module finds its files from where it would have been.
  function locate({ path }) {
    const url = `new URL(${JSON.stringify(relative(dirname(program), path))}, import.meta.url).href`;
    return { contents: readFileSync(path, 'utf8').replace(/(?<=new URL\(.*, )import\.meta\.url/g, url) };
  }
  const plugins = [{ name: 'perfbot', setup: ({ onLoad }) => onLoad({ filter: /\.js$/ }, locate) }];
  return (await build({ ...OPTIONS, entryPoints: [program], plugins })).outputFiles[0].text;
}

const programs = modules.filter((path) => !imported.includes(path));
const bundles = await Promise.all(programs.map(bundle));
for (const [index, program] of programs.entries()) writeFileSync(program, bundles[index]);
