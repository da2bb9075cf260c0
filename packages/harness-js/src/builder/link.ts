// Makes each of the repository's package names lead to its own folder, in place of any published copy.
// It runs after the build, because some projects build themselves with their last release.
import { existsSync, mkdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { findWorkspaces, readPackage } from './packages.js';

const PACKAGE_NAME = /^(@[\w-][\w.-]*\/)?[\w-][\w.-]*$/;

const root = readPackage('.');
const packages = [...(root ? [root] : []), ...findWorkspaces(root)];
// Where a workspace shares the root's name, the workspace is the real package.
const folders = new Map(packages.map(({ manifest, dir }) => [manifest.name ?? '', resolve(dir)]));

for (const [name, folder] of folders) {
  if (!PACKAGE_NAME.test(name)) continue;
  const copies = packages.map(({ dir }) => join(dir, 'node_modules', name)).filter((path) => existsSync(path));
  for (const link of new Set([join('node_modules', name), ...copies])) {
    rmSync(link, { recursive: true, force: true });
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(relative(realpathSync(dirname(link)), folder), link);
  }
}
