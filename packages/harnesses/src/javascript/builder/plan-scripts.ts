// Which of a project's scripts run, and in what order.
import {
  BUILD_SCRIPTS,
  doesSomething,
  INSTALL_SCRIPTS,
  makesCode,
  PACK_SCRIPTS,
  PREPARE_SCRIPTS,
  patchesCode,
  preparationsIn,
  reachedFrom,
} from './build-scripts.js';
import type { Package } from './packages.js';
import { type Project, packagesOf } from './project.js';

const ONLY_PREPARES = /^(npm|pnpm|yarn|bun) (run )?(prepare|prepack)$/;

export interface Script {
  dir: string;
  name: string;
  /** It may be there for git hooks or a download, so the build goes on if it fails. */
  mayFail?: boolean;
}

const scriptsAmong = (names: string[], { manifest }: Package): string[] =>
  names.filter((name) => doesSomething(manifest.scripts?.[name]));

const asScripts = ({ dir }: Package, names: string[]): Script[] => names.map((name) => ({ dir, name }));

const asAsides = ({ dir, manifest }: Package, names: string[]): Script[] =>
  names.map((name) => ({ dir, name, mayFail: !makesCode(manifest.scripts ?? {}, name) }));

/** Those that an install would have run. `install` brings the other two along. */
export function installScripts(one: Package): Script[] {
  const names = scriptsAmong(INSTALL_SCRIPTS, one);
  return asAsides(one, names.includes('install') ? ['install'] : names);
}

/** An install would have run these too, and source needs them as much as a build does. */
export const patchScripts = (one: Package): Script[] =>
  asScripts(
    one,
    scriptsAmong(PREPARE_SCRIPTS, one).filter((name) => patchesCode(one.manifest.scripts ?? {}, name)),
  );

export const preparationScripts = (one: Package): Script[] =>
  asScripts(one, scriptsAmong(preparationsIn(one.manifest.scripts ?? {}), one));

/** The build, and then what publishing would run. */
export function buildScripts(project: Project): Script[] {
  const { root, workspaces } = project;
  const all = packagesOf(project);
  const packing = (one: Package): string[] =>
    scriptsAmong(one === root ? PACK_SCRIPTS : ['prepublish', ...PACK_SCRIPTS], one);
  const building = (one: Package): string[] => scriptsAmong(BUILD_SCRIPTS, one).slice(0, 1);
  const isRootBuilt = root !== null && building(root).length > 0;
  const preparing = (one: Package): string[] => (one === root || isRootBuilt ? scriptsAmong(PREPARE_SCRIPTS, one) : []);
  // Beside a build, a `prepare` is mostly there for git hooks.
  const listed = (one: Package, names: string[]): Script[] =>
    names.flatMap((name) => (name === 'prepare' && building(one).length > 0 ? asAsides : asScripts)(one, [name]));

  const rest = (isRootBuilt ? [root, ...workspaces] : all).flatMap((one) => {
    const early = preparing(one);
    const build = (isRootBuilt && one !== root ? [] : building(one)).filter(
      (name) =>
        !calls(one, [...early, ...packing(one)], name) && !ONLY_PREPARES.test(one.manifest.scripts?.[name] ?? ''),
    );
    const later = [...build, ...packing(one)];
    return listed(one, later.join() === 'prepare' && one === root ? [] : later);
  });
  return [...all.flatMap((one) => listed(one, preparing(one))), ...rest];
}

/** Whether one of these scripts runs that one, which then needn't run by itself too. */
function calls({ manifest: { scripts = {} } }: Package, names: string[], called: string): boolean {
  const call = new RegExp(`\\b(npm run|npm run-script|(pnpm|yarn)( run)?|bun run|run-s) ${called}(?![\\w:.-])`);
  const reached = reachedFrom(names, [{ ...scripts, [called]: '' }]);
  return [...reached].some((name) => name !== called && call.test(scripts[name] ?? ''));
}
