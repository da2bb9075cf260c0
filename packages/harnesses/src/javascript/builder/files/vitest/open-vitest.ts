// Starts the repository's own vitest in this process, whichever of versions 1 to 5 it is.
import { readFileSync, realpathSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { join } from '../../../runner/system/paths.js';
import type { Start } from './find-starts.js';
import { needOf } from './read-project.js';
import type { Project, Specification, Vitest } from './vitest-types.js';

/** Those of a script's options that say how files are found and loaded. The rest steer vitest's own run. */
const HEEDED = [
  'config',
  'configLoader',
  'root',
  'dir',
  'project',
  'workspace',
  'mode',
  'environment',
  'dom',
  'globals',
];

export const majorOf = (installed: string): number =>
  Number.parseInt(JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8')).version, 10);

/** Changes the working directory. */
export async function openVitest({ folder, installed, words, env }: Start, own: object = {}): Promise<Vitest> {
  const url = pathToFileURL(realpathSync(join(installed ?? '', 'dist/node.js'))).href;
  process.chdir(folder);
  Object.assign(process.env, { NODE_ENV: 'test', ...env, ...process.env, TEST: 'true', VITEST: 'true' });
  const { createVitest, parseCLI } = await import(url);
  const given = words.length > 0 ? parseCLI(['vitest', ...words], { allowUnknownOptions: true }).options : {};
  return createVitest('benchmark', {
    ...Object.fromEntries(Object.entries(given).filter(([name]) => HEEDED.includes(name))),
    run: true,
    watch: false,
    benchmarkOnly: true,
    allowOnly: true,
    coverage: { enabled: false },
    ...own,
  });
}

export const projectOf = (one: Specification): Project => one[0] ?? one.project;

/** Of the projects that would run the file, one that slices can serve comes first, and then the nearest. */
export function chooseFor(file: string, all: Specification[], vitest: Vitest): Specification | undefined {
  const hasNeed = (project: Project): number =>
    Number(needOf(project, vitest, project.config.environment ?? 'node') !== null);
  const compare = (a: Project, b: Project): number =>
    hasNeed(a) - hasNeed(b) ||
    Number(Boolean(a.config.browser?.enabled)) - Number(Boolean(b.config.browser?.enabled)) ||
    b.config.root.length - a.config.root.length ||
    vitest.projects.indexOf(a) - vitest.projects.indexOf(b);
  return all.filter((one) => (one[1] ?? one.moduleId) === file).sort((a, b) => compare(projectOf(a), projectOf(b)))[0];
}
