// Says on descriptor 4 which packages are installed.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Listing } from '../building/build-repository.js';
import { INSTALL_SCRIPTS } from './build-scripts.js';
import { installedUnder, manifestAt } from './installed.js';
import { findWorkspaces } from './packages.js';

const NPM_RECORD = 'node_modules/.package-lock.json';

const workspaces = findWorkspaces({ dir: '.', manifest: manifestAt('.') ?? {} });
const installed = ['.', ...workspaces.map(({ dir }) => dir)].flatMap(installedUnder);
/** A branch or an address can give other code under the same version. */
const sources: Record<string, { integrity?: string; resolved?: string }> = existsSync(NPM_RECORD)
  ? (JSON.parse(readFileSync(NPM_RECORD, 'utf8')).packages ?? {})
  : {};

const versions = new Map<string, Set<string>>();
for (const { name, path, manifest } of installed) {
  const source = sources[path]?.integrity ?? sources[path]?.resolved;
  const version = `${manifest.version}${source ? ` (${source.slice(-14)})` : ''}`;
  versions.set(name, (versions.get(name) ?? new Set<string>()).add(version));
}

const listing: Listing = {
  dependencies: Object.fromEntries([...versions].map(([name, all]) => [name, [...all].sort().join(', ')])),
  ranInstallScripts: installed.some(
    ({ path, manifest }) =>
      INSTALL_SCRIPTS.some((name) => manifest.scripts?.[name]) || existsSync(join(path, 'binding.gyp')),
  ),
};
writeFileSync(4, JSON.stringify(listing));
