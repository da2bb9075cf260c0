// The packages in the working directory, as a build is to see them.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILD_SCRIPTS, doesSomething, onlyBuilding, PACK_SCRIPTS, reachedFrom } from './build-scripts.js';
import { findWorkspaces, type Package, readPackage } from './packages.js';

const ONLY_PREPARES = /^(npm|pnpm|yarn) (run )?(prepare|prepack)$/;

export interface Repository {
  root: Package | null;
  workspaces: Package[];
}

/** Their scripts only build. They have no `devEngines`, which npm would enforce where the toolchain has been settled. */
export function readRepository(): Repository {
  const root = readPackage('.');
  const found = [...findWorkspaces(root), ...(root ? [root] : [])];
  const scripts = onlyBuilding(found.map(({ manifest }) => manifest.scripts ?? {}));
  const edited = found.map(({ dir, manifest }, index) => ({
    dir,
    manifest: { ...manifest, ...(manifest.scripts && { scripts: scripts[index] }), devEngines: undefined },
  }));
  return { root: root && (edited.pop() ?? null), workspaces: edited };
}

export const packagesOf = ({ root, workspaces }: Repository): Package[] => [...workspaces, ...(root ? [root] : [])];

export const scriptsAmong = (names: string[], { manifest }: Package): string[] =>
  names.filter((name) => doesSomething(manifest.scripts?.[name]));

/** The scripts to run after the install: the build, and then what publishing would run. */
export function planScripts(repository: Repository): { dir: string; name: string }[] {
  const { root, workspaces } = repository;
  const all = packagesOf(repository);
  const steps = (one: Package, names: string[]): { dir: string; name: string }[] =>
    names.map((name) => ({ dir: one.dir, name }));
  const packing = (one: Package): string[] =>
    scriptsAmong(one === root ? PACK_SCRIPTS : ['prepublish', ...PACK_SCRIPTS], one);
  const building = (one: Package): string[] => scriptsAmong(BUILD_SCRIPTS, one).slice(0, 1);
  const isRootBuilt = root !== null && building(root).length > 0;

  const first = root ? scriptsAmong(['prepublish', 'prepare'], root) : [];
  const rest = (isRootBuilt ? [root, ...workspaces] : all).flatMap((one) => {
    const early = one === root ? first : [];
    const build = (isRootBuilt && one !== root ? [] : building(one)).filter(
      (name) =>
        !calls(one, [...early, ...packing(one)], name) && !ONLY_PREPARES.test(one.manifest.scripts?.[name] ?? ''),
    );
    const later = [...build, ...packing(one)];
    return steps(one, later.join() === 'prepare' && early.length > 0 ? [] : later);
  });
  return [...(root ? steps(root, first) : []), ...rest];
}

/** Whether one of these scripts runs that one, which then needn't run by itself too. */
function calls({ manifest: { scripts = {} } }: Package, names: string[], called: string): boolean {
  const call = new RegExp(`\\b(npm run|npm run-script|pnpm|pnpm run|yarn|yarn run|run-s) ${called}(?![\\w:.-])`);
  const reached = reachedFrom(names, [{ ...scripts, [called]: '' }]);
  return [...reached].some((name) => name !== called && call.test(scripts[name] ?? ''));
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
