// Runs the install scripts of those dependencies that the benchmarks or their build may load.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { INSTALL_SCRIPTS } from './build-scripts.js';
import { type InstalledPackage, installedUnder } from './installed.js';
import { type PackageManager, textOf } from './package-manager.js';
import type { Manifest } from './packages.js';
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

/** Each package's by itself, so that one's failure stops no other. */
export function runDependencyScripts(
  dir: string,
  { name: manager }: PackageManager,
  { imported, isAnyLoaded }: NonNullable<ProjectInstall['packages']>,
): { ran: string[]; failed: string[] } {
  const project = readProject(dir);
  const installed = [dir, ...project.workspaces.map((one) => one.dir)].flatMap(installedUnder);
  const reached = new Set([...imported, ...packagesOf(project).flatMap(({ manifest }) => loadedBy(manifest))]);
  // A set's loop also visits what is added to it meanwhile.
  for (const name of reached)
    for (const one of installed) if (one.name === name) for (const other of loadedBy(one.manifest)) reached.add(other);

  // pnpm and npm know by themselves which scripts the repository allows.
  const trusted = manager === 'bun' ? project.root?.manifest.trustedDependencies : undefined;
  const isOff =
    manager === 'yarn' &&
    /^enableScripts: *false|^ignore-scripts +true/m.test(
      ['.yarnrc.yml', '.yarnrc'].map((name) => textOf(join(dir, name))).join('\n'),
    );
  const isNeeded = (name: string): boolean =>
    imported.includes(name) || (!UNRELATED.test(name) && (isAnyLoaded || reached.has(name)));
  const ran = [...new Set(installed.filter(hasScript).map(({ name }) => name))].filter(
    (name) => isNeeded(name) && !isOff && (trusted?.includes(name) ?? true),
  );
  // What is reached last is what the others depend on.
  const order = [...reached];
  ran.sort((a, b) => order.indexOf(b) - order.indexOf(a));
  return {
    ran,
    failed: ran.filter((name) => !runProgram(manager === 'pnpm' ? 'pnpm' : 'npm', ['rebuild', name], dir)),
  };
}
