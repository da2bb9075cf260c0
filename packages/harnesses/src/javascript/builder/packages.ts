import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative, resolve } from '../runner/system/paths.js';

/** Most builds need none of the libraries, and loading them takes as long as Node's start. */
export const load = createRequire(import.meta.url);

interface Engine {
  name?: string;
  version?: string;
}

export interface Manifest {
  name?: string;
  version?: string;
  private?: boolean;
  type?: string;
  imports?: Record<string, unknown>;
  bin?: string | Record<string, string>;
  engines?: { node?: string };
  trustedDependencies?: string[];
  packageManager?: string;
  volta?: Record<string, string>;
  devEngines?: Partial<Record<'runtime' | 'packageManager', Engine | Engine[]>>;
  workspaces?: string[] | { packages?: string[] };
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
}

export interface Package {
  /** Relative to the repository's root. */
  dir: string;
  manifest: Manifest;
}

export function readPackage(dir: string): Package | null {
  const file = join(dir, 'package.json');
  if (!existsSync(file)) return null;
  try {
    return { dir, manifest: JSON.parse(readFileSync(file, 'utf8').replace(/^\uFEFF/, '')) };
  } catch (error) {
    throw new Error(`${file} is not valid JSON: ${(error as Error).message}`);
  }
}

export function dependencyNames(manifest: Manifest): string[] {
  const { dependencies, devDependencies, optionalDependencies, peerDependencies } = manifest;
  return Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies, ...peerDependencies });
}

/** The repository's workspaces, each after those that it depends on. */
export function findWorkspaces(root: Package | null): Package[] {
  const patterns = workspacePatterns(root).map((pattern) => pattern.replace(/^(!?)\.\//, '$1').replace(/\/$/, ''));
  const included = patterns.filter((pattern) => pattern !== '' && !pattern.startsWith('!'));
  if (included.length === 0) return [];
  const ignore = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  const picomatch: typeof import('picomatch') = load('picomatch');
  const isWorkspace = picomatch(included, { ignore });
  const dirs = foldersUnder('.').filter((dir) => isWorkspace(dir));
  return dependenciesFirst(dirs.flatMap((dir) => readPackage(dir) ?? []));
}

function workspacePatterns(root: Package | null): string[] {
  if (existsSync('pnpm-workspace.yaml'))
    return load('yaml').parse(readFileSync('pnpm-workspace.yaml', 'utf8'))?.packages ?? [];
  const workspaces = root?.manifest.workspaces;
  return Array.isArray(workspaces) ? workspaces : (workspaces?.packages ?? []);
}

export function foldersUnder(dir: string): string[] {
  return readdirSync(dir, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== 'node_modules' && entry.name !== '.git')
    .flatMap(({ name }) => [join(dir, name), ...foldersUnder(join(dir, name))]);
}

export const foldersAbove = (path: string): string[] =>
  path === '.' ? [] : [...foldersAbove(dirname(path)), dirname(path)];

function dependenciesFirst(packages: Package[]): Package[] {
  const byName = new Map(packages.map((one) => [one.manifest.name, one]));
  const seen = new Set<Package>();
  const ordered: Package[] = [];
  const visit = (one: Package | undefined): void => {
    if (!one || seen.has(one)) return;
    seen.add(one);
    for (const name of dependencyNames(one.manifest)) visit(byName.get(name));
    ordered.push(one);
  };
  packages.forEach(visit);
  return ordered;
}

/** Does the work with that folder as the working directory. */
export function within<Value>(dir: string, work: () => Value): Value {
  const before = process.cwd();
  process.chdir(dir);
  try {
    return work();
  } finally {
    process.chdir(before);
  }
}

/** Both are relative to the repository's root. */
export const isUnder = (path: string, dir: string): boolean =>
  dir === '.' ? !/^\.\.(\/|$)/.test(path) : `${path}/`.startsWith(`${dir}/`);

/** The folder or file that a dependency's range names, from the repository's root. */
export function localPath(dir: string, range: string): string | null {
  const path = /^(?:file:|link:|portal:|(?=\.\.?(?:\/|$)|~?\/))(.*)/.exec(range)?.[1];
  if (path === undefined) return null;
  return path.startsWith('~') ? `../${path}` : relative('.', resolve(dir, path)) || '.';
}

export function rangesOf({ dependencies, devDependencies, optionalDependencies }: Manifest): [string, string][] {
  const all = { ...dependencies, ...devDependencies, ...optionalDependencies };
  return Object.entries(all).map(([name, range]) => [name, String(range)]);
}

/** The dependencies that are folders or files. */
export const localDependencies = ({ dir, manifest }: Package): { name: string; path: string }[] =>
  rangesOf(manifest).flatMap(([name, range]) => {
    const path = localPath(dir, range);
    return path === null ? [] : [{ name, path }];
  });

/** The package with no dev dependencies but these. */
export function withDevDependencies({ dir, manifest }: Package, names: string[]): Package {
  const kept = Object.entries(manifest.devDependencies ?? {}).filter(([name]) => names.includes(name));
  return { dir, manifest: { ...manifest, devDependencies: Object.fromEntries(kept) } };
}
