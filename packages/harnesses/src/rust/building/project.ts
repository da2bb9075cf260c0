// The repository's packages, as a build reads and changes them.
import { createHash, randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import type { SandboxFiles, StepSandbox } from '@perfbot/sandbox';
import { stringify } from 'smol-toml';
import { literalGlob } from '../../common/repository-files.js';
import { shell } from '../../common/shell.js';
import type { Invocation } from '../cargo.js';
import { MANIFEST, packageNameOf, parseToml, type Table, tableOf, textOf, textsOf } from '../manifest.js';

export const SKIPPED_FOLDERS = ['.git', '.perfbot', 'node_modules', 'target'];
export const MAX_FILE_BYTES = 256 * 1024 ** 2;
const CONFIG = /(^|\/)\.cargo\/config(\.toml)?$/;

interface Vendored {
  source: string;
  /** Packages under this folder use it. */
  scope: string;
  folder: string;
  files: string[];
  hash: string;
}

export interface Project {
  /** By folder. */
  manifests: Map<string, Table>;
  /** The folders of those that differ from their files. */
  changed: Set<string>;
  sources: Set<string>;
  locks: string[];
  configs: string[];
  vendored: Vendored[];
  /** The folders that pin a nightly compiler. */
  nightly: string[];
}

export const isWithin = (path: string, folder: string): boolean =>
  folder === '.' || `${path}/`.startsWith(`${folder}/`);

export const readFile = async (files: SandboxFiles, path: string): Promise<string> =>
  (await files.read(path, MAX_FILE_BYTES))?.toString() ?? '';

async function vendoredBy(files: SandboxFiles, config: string): Promise<Vendored[]> {
  const scope = posix.join(config, '../..');
  const found: Vendored[] = [];
  for (const [source, table] of Object.entries(tableOf(parseToml(await readFile(files, config))?.source))) {
    const directory = textOf(tableOf(table).directory);
    const folder = posix.join(scope, directory ?? '', '.');
    if (!directory || posix.isAbsolute(directory) || folder.startsWith('..')) continue;
    const paths = (await files.list([`${literalGlob(folder)}/**`], [])).map(({ path }) => path);
    const hash = createHash('sha256');
    for (const path of paths) {
      const bytes = (await files.read(path, MAX_FILE_BYTES)) ?? '';
      hash.update(`${path}\0${bytes.length}\0`).update(bytes);
    }
    if (paths.length > 0) found.push({ source, scope, folder, files: paths, hash: hash.digest('hex').slice(0, 32) });
  }
  return found;
}

export async function readProject(files: SandboxFiles): Promise<Project> {
  const globs = ['**/*.rs', '**/Cargo.{toml,lock}', '**/.cargo/config{,.toml}', '**/rust-toolchain{,.toml}'];
  const all = (await files.list(globs, SKIPPED_FOLDERS)).map(({ path }) => path);
  const vendored: Vendored[] = [];
  const isOwn = (path: string): boolean => !vendored.some(({ folder }) => isWithin(path, folder));
  for (const path of all.filter((one) => CONFIG.test(one)))
    if (isOwn(path)) vendored.push(...(await vendoredBy(files, path)));
  const paths = all.filter(isOwn);

  const manifests = new Map<string, Table>();
  const nightly: string[] = [];
  for (const path of paths) {
    const manifest = MANIFEST.test(path) && parseToml(await readFile(files, path));
    if (manifest) manifests.set(posix.dirname(path), manifest);
    if (/rust-toolchain(\.toml)?$/.test(path) && /^(\s*channel *= *["'])?nightly/m.test(await readFile(files, path)))
      nightly.push(posix.dirname(path));
  }
  return {
    manifests,
    changed: new Set(),
    sources: new Set(paths.filter((path) => path.endsWith('.rs'))),
    locks: paths.filter((path) => path.endsWith('Cargo.lock')),
    configs: paths.filter((path) => CONFIG.test(path)),
    vendored,
    nightly,
  };
}

function workspaceOf({ manifests }: Project, folder: string): string {
  const holds = (root: string, { workspace }: Table): boolean => {
    const { exclude, members } = tableOf(workspace);
    const isUnder = (paths: unknown): boolean =>
      textsOf(paths).some((path) => isWithin(folder, posix.join(root, path, '.')));
    return workspace !== undefined && isWithin(folder, root) && (!isUnder(exclude) || isUnder(members));
  };
  const roots = [...manifests].filter(([root, manifest]) => holds(root, manifest)).map(([root]) => root);
  return roots.find((root) => roots.every((other) => isWithin(root, other))) ?? folder;
}

/**
 * Workspaces share a folder, so that their dependencies are compiled once. But Cargo knows a package only by its name
 * and its path within its workspace, and would take another workspace's namesake for it.
 */
function targetFolderOf(project: Project, folder: string): string {
  const root = workspaceOf(project, folder);
  const names = [...project.manifests].map(([path, manifest]) => [path, packageNameOf(manifest)] as const);
  const hasNamesake = names.some(
    ([path, name]) => name && isWithin(path, root) && names.some(([other, its]) => its === name && other !== path),
  );
  return hasNamesake ? `target-${createHash('sha256').update(root).digest('hex').slice(0, 12)}` : 'target';
}

export function invocationIn(project: Project, folder: string, features: string[]): Invocation {
  const vendored = project.vendored.filter(({ scope }) => isWithin(folder, scope));
  return {
    folder,
    name: packageNameOf(project.manifests.get(folder) ?? {}) ?? '',
    features: [...new Set(features)].sort(),
    vendored: vendored.map(({ source, folder, hash }) => [source, folder, hash]),
    targetFolder: targetFolderOf(project, folder),
    isNightly: project.nightly.some((scope) => isWithin(folder, scope)),
  };
}

/** Of any length. */
export async function writeFile(sandbox: StepSandbox, path: string, text: string): Promise<void> {
  const copy = await sandbox.write(randomUUID(), text);
  await shell(sandbox, 'mkdir -p "$(dirname "$2")"; rm -f "$2"; cp "$1" "$2"', copy, `./${path}`);
}

export async function saveManifests(sandbox: StepSandbox, { manifests, changed }: Project): Promise<void> {
  for (const folder of changed) await writeFile(sandbox, `${folder}/Cargo.toml`, stringify(manifests.get(folder)));
  changed.clear();
}
