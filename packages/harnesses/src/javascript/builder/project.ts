// A folder that is installed by itself, with its workspaces: the repository's root, or a benchmarks' own package.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from '../runner/system/paths.js';
import { onlyBuilding } from './build-scripts.js';
import { findWorkspaces, type Package, readPackage, within } from './packages.js';

export interface Project {
  dir: string;
  root: Package | null;
  workspaces: Package[];
}

export function readProject(dir: string): Project {
  const root = readPackage(dir);
  const workspaces = within(dir, () => findWorkspaces(root));
  return { dir, root, workspaces: workspaces.map((one) => ({ ...one, dir: join(dir, one.dir) })) };
}

export const packagesOf = ({ root, workspaces }: Project): Package[] => [...workspaces, ...(root ? [root] : [])];

/** Its scripts only build. It has no `devEngines`, which npm would enforce where the toolchain has been settled. */
export function forBuilding(project: Project): Project {
  const found = packagesOf(project);
  const scripts = onlyBuilding(found.map(scriptsOf));
  const edited = found.map(({ dir, manifest }, index) => {
    const own = scripts[index] ?? {};
    return {
      dir,
      manifest: { ...manifest, ...(Object.keys(own).length > 0 && { scripts: own }), devEngines: undefined },
    };
  });
  return { dir: project.dir, root: project.root && (edited.pop() ?? null), workspaces: edited };
}

/** With the one that an install implies for a native module. */
function scriptsOf({ dir, manifest: { scripts = {} } }: Package): Record<string, string> {
  const isImplied = !scripts.install && !scripts.preinstall && existsSync(join(dir, 'binding.gyp'));
  return isImplied ? { ...scripts, install: 'node-gyp rebuild' } : scripts;
}

/** Has the manifests on disk for as long as `work` takes, since package managers and their plugins read them there. */
export function withManifests<Value>(packages: Package[], work: () => Value): Value {
  const edits = packages.flatMap(({ dir, manifest }) => {
    if (JSON.stringify(manifest) === JSON.stringify(readPackage(dir)?.manifest)) return [];
    const file = join(dir, 'package.json');
    return [{ file, original: readFileSync(file), edited: `${JSON.stringify(manifest, null, 2)}\n` }];
  });
  for (const { file, edited } of edits) writeFileSync(file, edited);
  try {
    return work();
  } finally {
    // A script that has rewritten one means it to be published that way.
    for (const { file, original, edited } of edits)
      if (existsSync(file) && readFileSync(file, 'utf8') === edited) writeFileSync(file, original);
  }
}
