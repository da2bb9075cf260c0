// Runs the install scripts of those dependencies that the benchmarks or their build may load.
import { existsSync } from 'node:fs';
import { join } from '../runner/system/paths.js';
import { doesSomething, INSTALL_SCRIPTS, onlyBuilding } from './build-scripts.js';
import { type InstalledPackage, installedUnder } from './installed.js';
import { type PackageManager, textOf } from './package-manager.js';
import { type Manifest, rangesOf } from './packages.js';
import type { ProjectInstall } from './plan-build.js';
import { packagesOf, readProject } from './project.js';
import { runProgram } from './run-program.js';

/** Their scripts fetch a browser, set up git hooks or print an appeal. */
const UNRELATED =
  /^(@(playwright|puppeteer|scarf|evilmartians|arkweid)\/.*|puppeteer.*|playwright.*|cypress|electron.*|chromium|\w*(chrome|gecko|edge|ie)driver|phantomjs.*|sauce-connect.*|saucelabs|husky|simple-git-hooks|lefthook|yorkie|ghooks|@fastify\/pre-commit|pre-commit|pre-push|core-js.*|es5-ext|fsevents)$/;

/** Their scripts only check the program that one of their optional dependencies has brought. */
const PREBUILT = /^(esbuild|@swc\/core|unrs-resolver|@parcel\/watcher|@tailwindcss\/oxide|@biomejs\/biome|nx)$/;

const hasScript = ({ name, path, manifest }: InstalledPackage): boolean =>
  !(PREBUILT.test(name) && manifest.optionalDependencies) &&
  (INSTALL_SCRIPTS.some((one) => manifest.scripts?.[one]) || existsSync(join(path, 'binding.gyp')));

const loadedBy = ({ dependencies, optionalDependencies, peerDependencies }: Manifest): string[] =>
  Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies });

const FROM_GIT = /^(git(\+\w+)?:|git@|(github|gitlab|bitbucket):|\w[\w.-]*\/[\w.-]+(#|$))|\.git(#|$)/;

type Wanted = NonNullable<ProjectInstall['packages']>;

/** The installed packages that may be loaded, each after those that it depends on. */
function neededIn(dir: string, { imported, isAnyLoaded }: Wanted): InstalledPackage[] {
  const project = readProject(dir);
  const installed = [dir, ...project.workspaces.map((one) => one.dir)].flatMap(installedUnder);
  const reached = new Set([...imported, ...packagesOf(project).flatMap(({ manifest }) => loadedBy(manifest))]);
  // A set's loop also visits what is added to it meanwhile.
  for (const name of reached)
    for (const one of installed) if (one.name === name) for (const other of loadedBy(one.manifest)) reached.add(other);
  const isNeeded = ({ name }: InstalledPackage): boolean =>
    imported.includes(name) || (!UNRELATED.test(name) && (isAnyLoaded || reached.has(name)));
  // What is reached last is what the others depend on.
  const order = new Map([...reached].map((name, index) => [name, index]));
  return installed.filter(isNeeded).sort((a, b) => (order.get(b.name) ?? -1) - (order.get(a.name) ?? -1));
}

/** npm and pnpm pack a git dependency without its `prepare` where scripts are off, and no rebuild makes up for that. */
export function unpreparedIn(dir: string, { name: manager }: PackageManager, wanted: Wanted): string[] {
  if (manager !== 'npm' && manager !== 'pnpm') return [];
  const needed = neededIn(dir, wanted);
  const ranges = [
    ...packagesOf(readProject(dir)).flatMap(({ manifest }) => rangesOf(manifest)),
    ...needed.flatMap(({ manifest }) => rangesOf({ ...manifest, devDependencies: {} })),
  ];
  const fromGit = new Set(ranges.filter(([, range]) => FROM_GIT.test(range)).map(([name]) => name));
  const unprepared = needed.filter(
    ({ name, manifest }) => fromGit.has(name) && doesSomething(onlyBuilding([manifest.scripts ?? {}])[0]?.prepare),
  );
  return [...new Set(unprepared.map(({ name }) => name))];
}

/** Each package's by itself, so that one's failure stops no other. */
export function runDependencyScripts(
  dir: string,
  { name: manager }: PackageManager,
  wanted: Wanted,
): { ran: string[]; failed: string[] } {
  const project = readProject(dir);
  // pnpm and npm know by themselves which scripts the repository allows.
  const trusted = manager === 'bun' ? project.root?.manifest.trustedDependencies : undefined;
  const isOff =
    manager === 'yarn' &&
    /^enableScripts: *false|^ignore-scripts +true/m.test(
      ['.yarnrc.yml', '.yarnrc'].map((name) => textOf(join(dir, name))).join('\n'),
    );
  const ran = [
    ...new Set(
      neededIn(dir, wanted)
        .filter(hasScript)
        .map(({ name }) => name),
    ),
  ].filter((name) => !isOff && (trusted?.includes(name) ?? true));
  // pnpm would rebuild only the root's own dependencies.
  const flags = manager === 'pnpm' && project.workspaces.length > 0 ? ['--recursive'] : [];
  return {
    ran,
    failed: ran.filter((name) => !runProgram(manager === 'pnpm' ? 'pnpm' : 'npm', ['rebuild', name, ...flags], dir)),
  };
}
