// The files that decide what a project's install gives. It sees no others, so commits that agree in these can share it.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { textOf } from './package-manager.js';
import { foldersUnder, isUnder, localDependencies, type Manifest, type Package } from './packages.js';
import { type Project, packagesOf } from './project.js';

export interface InstallInputs {
  files: string[];
  texts: Record<string, string>;
}

const INSTALL_FIELDS =
  /^(name|version|private|type|bin|workspaces|overrides|resolutions|pnpm|catalogs?|installConfig|publishConfig|allowScripts|\w*[dD]ependencies(Meta)?)$/;
const SETTINGS = [
  '.npmrc',
  'pnpm-workspace.yaml',
  '.pnpmfile.cjs',
  '.pnpmfile.mjs',
  '.yarnrc',
  '.yarnrc.yml',
  'bunfig.toml',
];
const FOLDERS = ['.yarn/releases', '.yarn/plugins', '.yarn/patches', '.yarn/cache'];

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

function filesUnder(path: string): string[] {
  if (!existsSync(path) || isFile(path)) return [path];
  return [path, ...foldersUnder(path)].flatMap((dir) => readdirSync(dir).map((name) => join(dir, name)));
}

/** Patches, archives, plugins and the like, which a setting names. */
const namedIn = (text: string, dir: string): string[] =>
  (text.match(/[\w@+./-]+\.(patch|diff|tgz|tar\.gz|[cm]?js|pem|crt)\b/g) ?? []).map((path) => join(dir, path));

const installFields = (manifest: Manifest): Manifest =>
  Object.fromEntries(Object.entries(manifest).filter(([key]) => INSTALL_FIELDS.test(key)));

function withoutVersion(lock: string): string {
  try {
    const { packages, ...rest } = JSON.parse(lock);
    const own = packages?.[''] && { '': { ...packages[''], version: undefined, engines: undefined } };
    return `${JSON.stringify({ ...rest, version: undefined, packages: packages && { ...packages, ...own } }, null, 2)}\n`;
  } catch {
    return lock;
  }
}

/** An archive that the build would pack from one of the repository's own packages. The link to that package serves instead. */
function withoutOwnArchives(one: Package, own: Package[]): Manifest {
  const unmade = localDependencies(one)
    .filter(({ name, path }) => !existsSync(path) && own.some(({ manifest }) => manifest.name === name))
    .map(({ name }) => name);
  const without = (all?: Record<string, string>): Record<string, string> | undefined =>
    all && Object.fromEntries(Object.entries(all).filter(([name]) => !unmade.includes(name)));
  const { dependencies, devDependencies } = one.manifest;
  return { ...one.manifest, dependencies: without(dependencies), devDependencies: without(devDependencies) };
}

/** `own` are the packages that a link will stand for, so that only their manifests count. */
export function installInputs(project: Project, lockFiles: string[], own: Package[]): InstallInputs {
  const inProject = (name: string): string => join(project.dir, name);
  const packages = packagesOf(project);
  const local = packages.flatMap(localDependencies).map(({ path }) => path);
  const linked = own.filter(({ dir }) => local.includes(dir));
  // A release changes nothing that is installed, unless another package asks for that version.
  const isVersionIdle = project.workspaces.length === 0 && linked.length === 0;
  const texts: InstallInputs['texts'] = {};
  for (const { dir, manifest } of [...linked, ...packages]) {
    const fields = {
      ...installFields(withoutOwnArchives({ dir, manifest }, own)),
      ...(isVersionIdle && { version: undefined }),
    };
    texts[join(dir, 'package.json')] = `${JSON.stringify(fields, null, 2)}\n`;
  }
  const npmLock = inProject('package-lock.json');
  if (isVersionIdle && lockFiles.includes('package-lock.json') && isFile(npmLock))
    texts[npmLock] = withoutVersion(textOf(npmLock));

  const settings = SETTINGS.map(inProject);
  const files = [
    ...settings,
    ...lockFiles.map(inProject),
    ...FOLDERS.map(inProject).flatMap(filesUnder),
    ...settings.flatMap((path) => namedIn(textOf(path), project.dir)),
    ...packages.flatMap(({ dir, manifest }) => {
      const text = JSON.stringify({ ...installFields(manifest), bin: undefined, publishConfig: undefined });
      return [join(dir, '.npmrc'), ...namedIn(text, dir), ...namedIn(text, project.dir)];
    }),
    ...local.filter((path) => isUnder(path, '.') && !linked.some(({ dir }) => dir === path)).flatMap(filesUnder),
  ];
  return { files: files.filter((path) => isUnder(path, '.') && isFile(path) && !(path in texts)), texts };
}
