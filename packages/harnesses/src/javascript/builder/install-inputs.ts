// The files that decide what a project's install gives. It sees no others, so commits that agree in these can share it.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { unescape as decode } from 'node:querystring';
import { join } from '../runner/system/paths.js';
import { linkedPaths, withLinked } from './linked-folders.js';
import { type PackageManager, textOf } from './package-manager.js';
import { foldersUnder, isUnder, load, localDependencies, localPath, type Manifest, type Package } from './packages.js';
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

const stringsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsIn);

/** Patches, archives, plugins and the like, which a setting names: as its whole value, or in it, as in an address. */
function namedIn(text: string, dir: string): string[] {
  const words = text.match(/[\w@+%./-]+\.(patch|diff|tgz|tar(\.gz)?|[cm]?js|pem|crt)\b/g) ?? [];
  const whole = /^[^\n\0]{1,255}\.(patch|diff)$/.test(text) ? [text] : [];
  return [...whole, ...words, ...words.map(decode)]
    .filter((path) => !path.includes('\0'))
    .map((path) => join(dir, path));
}

/** The folders and files that stand in for a dependency. */
function overridingPaths(settings: unknown, dir: string): string[] {
  if (typeof settings !== 'object') return [];
  return Object.entries(settings ?? {}).flatMap(([key, value]) => {
    if (key === 'pnpm' || key === 'workspaces') return overridingPaths(value, dir);
    const ranges = /^(overrides|resolutions|catalogs?|packageExtensions)$/.test(key) ? stringsIn(value) : [];
    return ranges.flatMap((range) => localPath(dir, range) ?? []);
  });
}

/** npm refuses `link:` and `portal:`, and links a `file:` folder as the others do those. */
function forNpm(manifest: Manifest): Manifest {
  const asFiles = (all?: Record<string, string>): Record<string, string> | undefined =>
    all &&
    Object.fromEntries(
      Object.entries(all).map(([name, range]) => [name, String(range).replace(/^(link|portal):/, 'file:')]),
    );
  return {
    ...manifest,
    dependencies: asFiles(manifest.dependencies),
    devDependencies: asFiles(manifest.devDependencies),
    optionalDependencies: asFiles(manifest.optionalDependencies),
  };
}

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
export function installInputs(project: Project, { name, lockFiles }: PackageManager, own: Package[]): InstallInputs {
  const inProject = (path: string): string => join(project.dir, path);
  const packages = packagesOf(project);
  const workspaceText = textOf(inProject('pnpm-workspace.yaml'));
  const workspace: unknown = workspaceText && load('yaml').parse(workspaceText);
  const overriding = [project.root?.manifest, workspace].flatMap((one) => overridingPaths(one, project.dir));
  const local = withLinked([...linkedPaths(project), ...overriding]);
  const named = ['.', ...packages.map(({ dir }) => dir), ...own.flatMap(localDependencies).map(({ path }) => path)];
  const linked = own.filter(({ dir }) => local.includes(dir) && named.includes(dir));
  // A release changes nothing that is installed, unless another package asks for that version.
  const isVersionIdle = project.workspaces.length === 0 && linked.length === 0;
  const texts: InstallInputs['texts'] = {};
  for (const { dir, manifest } of [...linked, ...packages]) {
    const kept = withoutOwnArchives({ dir, manifest }, own);
    const fields = {
      ...installFields(name === 'npm' ? forNpm(kept) : kept),
      ...(isVersionIdle && { version: undefined }),
    };
    texts[join(dir, 'package.json')] = `${JSON.stringify(fields, null, 2)}\n`;
  }
  const npmLock = inProject('package-lock.json');
  if (isVersionIdle && name === 'npm' && isFile(npmLock)) texts[npmLock] = withoutVersion(textOf(npmLock));

  const settings = SETTINGS.map(inProject);
  const files = [
    ...settings,
    ...lockFiles.map(inProject),
    ...FOLDERS.map(inProject).flatMap(filesUnder),
    ...settings.flatMap((path) => namedIn(textOf(path), project.dir)),
    ...stringsIn(workspace).flatMap((text) => namedIn(text, project.dir)),
    ...packages.flatMap(({ dir, manifest }) => {
      const values = stringsIn({ ...installFields(manifest), bin: undefined, publishConfig: undefined });
      return [join(dir, '.npmrc'), ...values.flatMap((text) => [...namedIn(text, dir), ...namedIn(text, project.dir)])];
    }),
    ...local.filter((path) => !linked.some(({ dir }) => dir === path)).flatMap(filesUnder),
  ];
  return { files: [...new Set(files)].filter((path) => isUnder(path, '.') && isFile(path) && !(path in texts)), texts };
}
