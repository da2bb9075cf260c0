// Each package's build step: strips the types from src/ into dist/, and copies the sources in other languages.
// `npm run typecheck` checks them.
import { cpSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { wayTo } from './shell.mjs';
import { builtFileOf } from './workspace.mjs';

/** The workspace's packages are private, so in an installed perfbot they find each other only by their paths. */
const pathTo = (name, part, importer) => wayTo(dirname(importer), builtFileOf(name, part));

const files = readdirSync('src', { recursive: true });
const entryPoints = files
  .filter((file) => file.endsWith('.ts') && !/\.(test|d)\.ts$/.test(file))
  .map((file) => join('src', file));
const options = { outdir: 'dist', outbase: 'src', format: 'esm', target: 'node20', logLevel: 'warning' };
const { outputFiles } = await build({ entryPoints, write: false, ...options });

rmSync('dist', { recursive: true, force: true });
for (const { path, text } of outputFiles) {
  const imports = /(?<=from "|import\(")@perfbot\/([\w-]+)([^"]*)/g;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(
    path,
    text.replace(imports, (_, name, part) => pathTo(name, part, path)),
  );
}
for (const file of files.filter((one) => !one.endsWith('.ts') && statSync(join('src', one)).isFile()))
  cpSync(join('src', file), join('dist', file));
