import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { parse } from 'yaml';

interface Engine {
  name?: string;
  version?: string;
}

export interface Manifest {
  name?: string;
  version?: string;
  private?: boolean;
  type?: string;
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
  const isWorkspace = picomatch(included, { ignore });
  const dirs = foldersUnder('.').filter((dir) => isWorkspace(dir));
  return dependenciesFirst(dirs.flatMap((dir) => readPackage(dir) ?? []));
}

function workspacePatterns(root: Package | null): string[] {
  if (existsSync('pnpm-workspace.yaml')) return parse(readFileSync('pnpm-workspace.yaml', 'utf8'))?.packages ?? [];
  const workspaces = root?.manifest.workspaces;
  return Array.isArray(workspaces) ? workspaces : (workspaces?.packages ?? []);
}

function foldersUnder(dir: string): string[] {
  return readdirSync(dir, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== 'node_modules' && entry.name !== '.git')
    .flatMap(({ name }) => [join(dir, name), ...foldersUnder(join(dir, name))]);
}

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
