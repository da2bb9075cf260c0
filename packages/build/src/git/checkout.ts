import { existsSync } from 'node:fs';
import { cp, lstat, mkdir, realpath, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { StepError } from '@perfbot/contracts';
import { type Git, isRemote } from './git.js';
import { replacePointers } from './lfs.js';
import type { LfsAccess } from './lfs-client.js';
import { submoduleUrl } from './submodule-url.js';

const MAX_SUBMODULE_DEPTH = 8;

export interface Fetcher {
  git: Git;
  lfs: LfsAccess;
  submoduleHosts: string[];
  log: (line: string) => void;
}

export interface Submodule {
  path: string;
  commit: string;
}

/**
 * Lays one commit, with its submodules and LFS files, into an empty folder. The source is only read. Returns the
 * submodules that can't be fetched, and that a local repository does without as well. Their folders are empty.
 */
export async function checkOut(
  fetcher: Fetcher,
  url: string,
  commit: string,
  dir: string,
  depth = 0,
): Promise<Submodule[]> {
  const { git, log } = fetcher;
  const { snapshot } = fetcher.lfs.source;
  const holderOf = (folder: string, wanted: string): string =>
    snapshot?.commits.includes(wanted) ? snapshot.url : folder;
  if (depth > MAX_SUBMODULE_DEPTH) throw new StepError(`Submodules are nested more than ${MAX_SUBMODULE_DEPTH} deep.`);
  await git(dir, 'init', '--quiet', '--template=', ...(commit.length === 64 ? ['--object-format=sha256'] : []));
  await git(
    dir,
    'fetch',
    '--quiet',
    '--depth=1',
    '--no-tags',
    '--no-recurse-submodules',
    '--',
    holderOf(url, commit),
    commit,
  );
  await git(dir, 'checkout', '--quiet', '--detach', commit);
  await replacePointers(fetcher, url, commit, dir);

  const missing: Submodule[] = [];
  for (const submodule of await submodulesOf(git, dir)) {
    log(`Fetching the submodule ${submodule.path}`);
    // A local repository's own clone of it needs no network, but may not have this commit.
    const clone = join(url, submodule.path);
    const hasCommit = (): Promise<boolean> =>
      git(holderOf(clone, submodule.commit), 'cat-file', '-e', submodule.commit).then(
        () => true,
        () => false,
      );
    const useClone = !isRemote(url) && existsSync(join(clone, '.git')) && (await hasCommit());
    const source = useClone ? clone : submoduleUrl(submodule.url, url, fetcher.submoduleHosts);
    const folder = await folderInside(dir, submodule.path);
    try {
      const inner = await checkOut(fetcher, source, submodule.commit, folder, depth + 1);
      missing.push(...inner.map((one) => ({ ...one, path: `${submodule.path}/${one.path}` })));
    } catch (error) {
      if (isRemote(url) || existsSync(join(clone, '.git')) || !(error instanceof StepError)) throw error;
      log(`Going on without it. ${error.message} ${error.excerpt}`);
      await rm(folder, { recursive: true });
      await mkdir(folder);
      missing.push({ path: submodule.path, commit: submodule.commit });
    }
  }
  return missing;
}

/** Puts a copy of a file or folder at a path of the checkout, in place of whatever is there. */
export async function layInto(checkout: string, path: string, source: string): Promise<void> {
  await cp(source, await removeFrom(checkout, path), { recursive: true, verbatimSymlinks: true });
}

/** Clears a path of the checkout, and gives it in full. */
export async function removeFrom(checkout: string, path: string): Promise<string> {
  const names = path.split('/');
  const parent = await folderInside(checkout, names.slice(0, -1).join('/'));
  const destination = join(parent, checkedName(names.at(-1) ?? '', path));
  await rm(destination, { force: true, recursive: true });
  return destination;
}

async function submodulesOf(git: Git, dir: string): Promise<(Submodule & { url: string })[]> {
  if (!existsSync(join(dir, '.gitmodules'))) return [];
  const entries = (await git(dir, 'config', '--no-includes', '--blob', 'HEAD:.gitmodules', '--null', '--list')).split(
    '\0',
  );
  const settings = new Map(entries.map((entry) => entry.split('\n', 2) as [string, string]));
  const links = (await git(dir, 'ls-tree', '-r', '-z', 'HEAD')).matchAll(/(?<=^|\0)160000 commit (\w+)\t([^\0]+)/g);
  return [...links].flatMap(([, commit = '', path = '']) => {
    const section = [...settings].find(([key, value]) => key.endsWith('.path') && value === path)?.[0].slice(0, -5);
    const url = settings.get(`${section}.url`);
    return url && settings.get(`${section}.update`) !== 'none' ? [{ path, url, commit }] : [];
  });
}

/** Makes a folder under the checkout, without passing through any link that the commit holds. */
async function folderInside(root: string, path: string): Promise<string> {
  let folder = await realpath(root);
  for (const name of path === '' ? [] : path.split('/')) {
    folder = join(folder, checkedName(name, path));
    const found = await lstat(folder).catch(() => null);
    if (!found) await mkdir(folder);
    else if (!found.isDirectory()) throw new StepError(`The path ${path} passes through a link or a file.`);
  }
  return folder;
}

function checkedName(name: string, path: string): string {
  // On Windows, a backslash would hide further folders in one name.
  if (['', '.', '..', '.git'].includes(name.toLowerCase()) || basename(name) !== name)
    throw new StepError(`The path ${path} leaves the repository's files.`);
  return name;
}
