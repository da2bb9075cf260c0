import { existsSync, lstatSync, readdirSync, realpathSync } from 'node:fs';
import { join, relative } from '../runner/system/paths.js';
import { type Manifest, readPackage } from './packages.js';

export interface InstalledPackage {
  /** The name by which it is imported. */
  name: string;
  /** Which may be a link. */
  path: string;
  manifest: Manifest;
}

const entriesOf = (dir: string): string[] => (existsSync(dir) && lstatSync(dir).isDirectory() ? readdirSync(dir) : []);

/** All that lies in `dir/node_modules`, at any depth and in pnpm's or Bun's store. Links to the repository's own folders are left out. */
export function installedUnder(dir: string): InstalledPackage[] {
  const modules = join(dir, 'node_modules');
  const names = entriesOf(modules)
    .filter((name) => !name.startsWith('.'))
    .flatMap((name) => (name.startsWith('@') ? entriesOf(join(modules, name)).map((one) => `${name}/${one}`) : [name]));
  const stores = ['.pnpm', '.bun'].map((name) => join(modules, name));
  return [
    ...names.flatMap((name) => {
      const path = join(modules, name);
      const manifest = manifestAt(path);
      if (!manifest || !/^\.\.\/|(^|\/)node_modules\//.test(relative('.', realpathSync(path)))) return [];
      return [{ name, path, manifest }, ...(lstatSync(path).isDirectory() ? installedUnder(path) : [])];
    }),
    ...stores.flatMap((store) =>
      entriesOf(store).flatMap((name) => installedUnder(name === 'node_modules' ? store : join(store, name))),
    ),
  ];
}

/** Empty for a folder that has none, and null for what is no folder. */
export function manifestAt(path: string): Manifest | null {
  try {
    return readPackage(path)?.manifest ?? (existsSync(path) ? {} : null);
  } catch {
    return {};
  }
}
