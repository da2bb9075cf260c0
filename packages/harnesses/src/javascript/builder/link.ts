// Makes each of the repository's package names lead to its own folder, in place of any published copy.
// It runs after the build, because some projects build themselves with their last release.
import { existsSync, mkdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { installedUnder } from './installed.js';
import { findWorkspaces, readPackage } from './packages.js';

const PACKAGE_NAME = /^(@[\w-][\w.-]*\/)?[\w-][\w.-]*$/;

const root = readPackage('.');
const packages = [...(root ? [root] : []), ...findWorkspaces(root)];
// Where a workspace shares the root's name, the workspace is the real package.
const byName = new Map(packages.map((one) => [one.manifest.name ?? '', one]));
const installed = packages.flatMap(({ dir }) => installedUnder(dir));

/** A dependency on another major version would keep that one after a release too. A placeholder such as 0.0.0 has no major. */
function isReplacedBy(own = '0.0.0', copy = own): boolean {
  return own.startsWith('0.0.0') || Number.parseInt(own, 10) === Number.parseInt(copy, 10);
}

for (const [name, { dir, manifest }] of byName) {
  if (!PACKAGE_NAME.test(name)) continue;
  const direct = packages.map((one) => join(one.dir, 'node_modules', name)).filter((path) => existsSync(path));
  const nested = installed
    .filter((copy) => copy.name === name && isReplacedBy(manifest.version, copy.manifest.version))
    .map(({ path }) => path);
  // The deepest first, since one may lie inside another.
  for (const link of new Set([...nested.reverse(), join('node_modules', name), ...direct])) {
    rmSync(link, { recursive: true, force: true });
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(relative(realpathSync(dirname(link)), resolve(dir)), link);
  }
}
