// The work tree becomes a commit in a repository of our own, which borrows the user's objects. Theirs is only read.
import { existsSync } from 'node:fs';
import { appendFile, copyFile, mkdir, readFile, rm, stat, utimes } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { GitSource } from '@perfbot/build';
import { InputError } from '@perfbot/contracts';
import { gitWith } from '../local-repository.js';

export interface Snapshot extends NonNullable<GitSource['snapshot']> {
  /** `HEAD` itself where nothing has changed. */
  commit: string;
}

/** Each would write to the repository. Without its filter, a changed LFS file is stored whole. */
const SETTINGS = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'core.safecrlf=false',
  'filter.lfs.process=',
  'filter.lfs.clean=',
  'filter.lfs.required=false',
].flatMap((setting) => ['-c', setting]);

/** The same files give the same hash, and so find their build in the cache. */
const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'perfbot'],
    [`GIT_${role}_EMAIL`, ''],
    [`GIT_${role}_DATE`, '2000-01-01T00:00:00Z'],
  ]),
);

/** All that git doesn't ignore, in submodules too. `url` is a folder that doesn't exist. */
export async function takeSnapshot(repository: string, url: string): Promise<Snapshot> {
  try {
    const format = String(await gitWith({}, repository, 'rev-parse', '--show-object-format')).trim();
    await mkdir(url);
    await gitWith({}, url, 'init', '--quiet', '--bare', '--template=', `--object-format=${format}`);
    const commits: string[] = [];
    return { url, commits, commit: await commitFiles(repository, url, commits) };
  } catch (error) {
    const { stderr, message } = error as { stderr?: Buffer; message: string };
    const cause = (stderr?.toString() || message).trim();
    if (cause.includes("ambiguous argument 'HEAD'")) throw new InputError(`${repository} has no commit yet.`);
    throw new InputError(`Can't read the work tree of ${repository}. Name a commit with --head.\n${cause}`);
  }
}

async function commitFiles(dir: string, url: string, commits: string[]): Promise<string> {
  const paths = ['objects', 'index', 'shallow', 'MERGE_HEAD'].flatMap((name) => ['--git-path', name]);
  const facts = String(
    await gitWith({ env: { LC_ALL: 'C' } }, dir, 'rev-parse', 'HEAD', 'HEAD^{tree}', ...paths),
  ).split('\n');
  const [head = '', headTree] = facts;
  const [objects = '', index = '', shallow = '', mergeHead = ''] = facts.slice(2).map((path) => resolve(dir, path));
  await appendFile(join(url, 'objects/info/alternates'), `${objects}\n`);
  if (existsSync(shallow)) await appendFile(join(url, 'shallow'), await readFile(shallow));

  const copy = join(url, `index-${head}`);
  if (existsSync(index)) await copyIndex(index, copy);
  const env = { ...IDENTITY, GIT_INDEX_FILE: copy, GIT_OBJECT_DIRECTORY: join(url, 'objects') };
  const git = async (args: string[], input?: string): Promise<string> =>
    String(await gitWith({ env, input }, dir, ...SETTINGS, ...args)).trimEnd();

  // This finds the edits of files that are marked `assume-unchanged`.
  await git(['update-index', '-q', '--unmerged', '--ignore-missing', '--really-refresh']).catch(() => {});
  await git(['add', '--update']);
  // A folder in this list is another repository, such as a linked work tree.
  const untracked = (await git(['ls-files', '-z', '--others', '--exclude-standard'])).replace(/[^\0]*\/\0/g, '');
  if (untracked) await git(['update-index', '--add', '--replace', '-z', '--stdin'], untracked);
  const entries = existsSync(join(dir, '.gitmodules')) ? await git(['ls-files', '-z', '--stage']) : '';
  for (const [, path = ''] of entries.matchAll(/(?<=^|\0)160000 \w+ 0\t([^\0]+)/g)) {
    if (!existsSync(join(dir, path, '.git'))) continue;
    await git(['update-index', '--cacheinfo', '160000', await commitFiles(join(dir, path), url, commits), path]);
  }

  const tree = await git(['write-tree']);
  await rm(copy, { force: true });
  // Amid a merge, the files already hold the other branch's changes.
  const merging = existsSync(mergeHead) ? (await readFile(mergeHead, 'utf8')).trim().split('\n') : [];
  if (tree === headTree && merging.length === 0) return head;
  const parents = [head, ...merging].flatMap((parent) => ['-p', parent]);
  const commit = await git(['commit-tree', '--no-gpg-sign', '-m', 'The work tree', ...parents, tree]);
  commits.push(commit);
  return commit;
}

/** Git trusts a file's date only where that is before the index's, so the copy must not seem newer. */
async function copyIndex(index: string, copy: string): Promise<void> {
  const seconds = Math.floor((await stat(index)).mtimeMs / 1000);
  await copyFile(index, copy);
  await utimes(copy, seconds, seconds);
}
