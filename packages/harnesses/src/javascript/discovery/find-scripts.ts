// Finds the scripts that are plainly benchmarks, and that can only be timed as commands.
import { argument } from '../../common/shell.js';
import type { FindScripts } from '../../language.js';
import { candidatesOf, groupsOf, hasBenchmarkWord, readOutlines } from './candidates.js';
import { rolesOf } from './roles.js';

/** Code that only watches its own speed has such a word as `perf` in its path too, but not so near the root. */
const PLAIN_PATH = /bench|^(tests?\/)?_*(perf|speed)/i;
/** One program and its arguments, with nothing for a shell to do. */
const PLAIN_SCRIPT = /"((?:node|tsx|ts-node|babel-node|matcha)(?: [\w./=@-]+)+)"/g;

/** The package's own script knows best what the file needs. */
function commandFor(path: string, needsGc: boolean, manifest: string): string {
  const scripts = [...manifest.matchAll(PLAIN_SCRIPT)].map(([, script = '']) => script);
  const own = scripts.find((script) => script.split(' ').some((word) => word.replace(/^\.\//, '') === path));
  if (own) return own.startsWith('node ') ? own : `npx ${own}`;
  return `${/\.([cm]?ts|[jt]sx)$/.test(path) ? 'npx tsx' : 'node'}${needsGc ? ' --expose-gc' : ''} ${argument(path)}`;
}

export const findScripts: FindScripts = async (files) => {
  const outlines = await readOutlines(files, groupsOf(candidatesOf(files)));
  const { roleOf } = rolesOf(outlines);
  const scripts = [...outlines].filter(
    ([path]) => PLAIN_PATH.test(path) && hasBenchmarkWord(path) && roleOf(path) === 'script',
  );
  const manifest = scripts.length > 0 && files.paths.includes('package.json') ? await files.read('package.json') : null;
  return scripts.map(([path, { needsGc }]) => ({ path, run: commandFor(path, needsGc, manifest ?? '') }));
};
