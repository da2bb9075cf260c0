// Puts the files of Git LFS in the place of their pointers. A commit's .lfsconfig is never read: it could name any host or program.
import { constants, existsSync } from 'node:fs';
import { chmod, copyFile, lstat, mkdir, mkdtemp, readFile, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { StepError } from '@perfbot/contracts';
import { hashOfFile } from '../network/download.js';
import { type Git, isRemote } from './git.js';
import { downloadObjects, type LfsAccess, type LfsObject, objectPath } from './lfs-client.js';

const MAX_POINTER_BYTES = 1024;
const POINTER =
  /^version https:\/\/(?:git-lfs|hawser)\.github\.com\/spec\/v1\s+(ext-.*\s+)*oid sha256:([\da-f]{64})\s+size (\d+)\s*$/;
const PATHS_AT_ONCE = 200;

interface Checkout {
  git: Git;
  lfs: LfsAccess;
  log: (line: string) => void;
}

/** `dir` holds `commit`, as it was fetched from `url`. */
export async function replacePointers(
  { git, lfs, log }: Checkout,
  url: string,
  commit: string,
  dir: string,
): Promise<void> {
  const pointers = await findPointers(git, dir);
  if (pointers.length === 0) return;
  log(`Fetching ${pointers.length} ${pointers.length === 1 ? 'file' : 'files'} from Git LFS`);
  const isLocal = !isRemote(lfs.source.url);
  const stores = [lfs.store, ...(isLocal && existsSync(url) ? [await storeOf(git, url)] : [])];
  const find = ({ oid }: LfsObject): string | undefined =>
    stores.map((store) => objectPath(store, oid)).find(existsSync);

  const missing = pointers.filter((pointer) => !find(pointer));
  if (missing.length > 0)
    await (isLocal ? fetchAsUser(git, lfs.store, url, commit, dir, missing) : downloadObjects(lfs, url, missing));
  for (const pointer of pointers) {
    const [object, file] = [find(pointer), join(dir, pointer.path)];
    if (!object || (await hashOfFile(object)) !== pointer.oid)
      throw new StepError(`The Git LFS file ${pointer.path} is not what its pointer says. Its stored copy is damaged.`);
    const { mode } = await lstat(file);
    await copyFile(object, file, constants.COPYFILE_FICLONE);
    await chmod(file, mode);
  }
  // A build's own git would take them for changed, and might put the pointers back.
  for (let first = 0; first < pointers.length; first += PATHS_AT_ONCE) {
    const paths = pointers.slice(first, first + PATHS_AT_ONCE).map(({ path }) => path);
    await git(dir, 'update-index', '--skip-worktree', '--', ...paths);
  }
}

async function findPointers(git: Git, dir: string): Promise<LfsObject[]> {
  const pointers: LfsObject[] = [];
  for (const path of (await git(dir, 'ls-files', '-z', '--', ':(attr:filter=lfs)')).split('\0').filter(Boolean)) {
    const found = await lstat(join(dir, path));
    if (!found.isFile() || found.size > MAX_POINTER_BYTES) continue;
    const [, extension, oid, size] = POINTER.exec(await readFile(join(dir, path), 'utf8')) ?? [];
    if (extension)
      throw new StepError(`The Git LFS file ${path} needs an extension of git-lfs, and perfbot runs none.`);
    if (oid) pointers.push({ path, oid, size: Number(size) });
  }
  return pointers;
}

const settingOf = (git: Git, repository: string, ...args: string[]): Promise<string> =>
  git(repository, ...args).then(
    (value) => value.trim(),
    () => '',
  );

async function storeOf(git: Git, repository: string): Promise<string> {
  const gitDir = resolve(repository, (await git(repository, 'rev-parse', '--git-common-dir')).trim());
  return resolve(gitDir, (await settingOf(git, repository, 'config', 'lfs.storage')) || 'lfs');
}

/**
 * A local clone often has only the files of the commit that is checked out. The user's git-lfs fetches the rest with
 * their credentials. It runs in an empty repository, where it finds no .lfsconfig, and leaves theirs untouched.
 */
async function fetchAsUser(
  git: Git,
  store: string,
  url: string,
  commit: string,
  dir: string,
  missing: LfsObject[],
): Promise<void> {
  const subject = `The Git LFS file ${missing[0]?.path} of ${commit.slice(0, 7)}`;
  const remotes = existsSync(url) ? await remotesOf(git, url) : [url];
  if (remotes.length === 0)
    throw new StepError(`${subject} is not in the repository, which has no remote to fetch it from.`);
  if (!(await settingOf(git, dir, 'lfs', 'version')))
    throw new StepError(`${subject} must be fetched, and git-lfs is not installed. Install it.`);

  await mkdir(store, { recursive: true });
  const empty = await mkdtemp(`${store}-`);
  await git(empty, 'clone', '--quiet', '--bare', '--template=', '--no-local', '--depth=1', '--', dir, '.');
  await git(empty, 'symbolic-ref', 'HEAD', 'refs/heads/none');
  await git(empty, 'config', 'lfs.storage', store);
  const server = existsSync(url) && (await settingOf(git, url, 'config', 'lfs.url'));
  if (server) await git(empty, 'config', 'lfs.url', server);
  const isMissing = ({ oid }: LfsObject): boolean => !existsSync(objectPath(store, oid));
  let said = '';
  for (const remote of remotes) {
    if (!missing.some(isMissing)) break;
    await git(empty, 'config', 'remote.origin.url', remote);
    await git(empty, 'lfs', 'fetch', '--include=', '--exclude=', 'origin', commit).catch((error: StepError) => {
      if (error.reason !== 'error') throw error;
      said = error.excerpt;
    });
  }
  await rm(empty, { recursive: true, force: true });
  const lost = missing.find(isMissing);
  if (!lost) return;
  const remedy = `If the repository's .lfsconfig names the server, run \`git lfs fetch origin ${commit}\` first.`;
  throw new StepError(
    `The Git LFS file ${lost.path} is not in the repository, and its remote didn't give it. ${remedy}`,
    said,
  );
}

async function remotesOf(git: Git, repository: string): Promise<string[]> {
  const lines = await settingOf(git, repository, 'config', '--get-regexp', String.raw`^remote\..*\.url$`);
  return [...lines.matchAll(/^\S+ (.+)$/gm)].map(([, remote = '']) =>
    remote.includes(':') ? remote : resolve(repository, remote),
  );
}
