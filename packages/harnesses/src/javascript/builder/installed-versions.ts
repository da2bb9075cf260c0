import { join, relative } from '../runner/system/paths.js';
import { installedUnder, manifestAt } from './installed.js';
import { textOf } from './package-manager.js';
import { findWorkspaces, within } from './packages.js';

/** The versions of all that is installed in these projects, by each package's name. */
export function installedVersions(projects: string[]): Record<string, string> {
  const versions = new Map<string, Set<string>>();
  for (const dir of projects) {
    const workspaces = within(dir, () => findWorkspaces({ dir: '.', manifest: manifestAt('.') ?? {} }));
    // A branch or an address can give other code under the same version.
    const sources: Record<string, { integrity?: string; resolved?: string }> =
      JSON.parse(textOf(join(dir, 'node_modules/.package-lock.json')) || '{}').packages ?? {};
    for (const { name, path, manifest } of [dir, ...workspaces.map((one) => join(dir, one.dir))].flatMap(
      installedUnder,
    )) {
      const { integrity, resolved } = sources[relative(dir, path)] ?? {};
      const source = integrity ?? resolved;
      const version = `${manifest.version}${source ? ` (${source.slice(-14)})` : ''}`;
      versions.set(name, (versions.get(name) ?? new Set<string>()).add(version));
    }
  }
  return Object.fromEntries([...versions].map(([name, all]) => [name, [...all].sort().join(', ')]));
}
