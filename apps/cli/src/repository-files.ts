import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '@perfbot/contracts';
import { decodeText } from '@perfbot/formats/decode-text';
import type { RepositoryFiles } from '@perfbot/harnesses';
import { gitBytes as git } from './local-repository.js';

const MAX_SOURCE_BYTES = 1024 * 1024;

/** A commit's plain files, without links and submodules. */
export async function filesOfCommit(repository: string, commit: string): Promise<RepositoryFiles> {
  const listing = String(await git(repository, 'ls-tree', '-r', '-z', '--full-tree', '--end-of-options', commit));
  const blobs = new Map<string, string>();
  for (const [, hash = '', path = ''] of listing.matchAll(/(?<=^|\0)100\d+ blob (\w+)\t([^\0]+)/g))
    blobs.set(path, hash);
  return {
    paths: [...blobs.keys()],
    async read(path) {
      const hash = blobs.get(path);
      if (!hash || Number(String(await git(repository, 'cat-file', '-s', hash))) > MAX_SOURCE_BYTES) return null;
      return decodeText(await git(repository, 'cat-file', 'blob', hash));
    },
  };
}

/** The files that are there now and that git doesn't ignore, committed or not. */
export async function filesOfWorkTree(repository: string): Promise<RepositoryFiles> {
  const list = async (...kinds: string[]): Promise<string[]> =>
    String(await git(repository, 'ls-files', '-z', ...kinds))
      .split('\0')
      .filter(Boolean);
  const [known, deleted] = await Promise.all([
    list('--cached', '--others', '--exclude-standard'),
    list('--deleted'),
  ]).catch((error: { stderr?: Buffer }) => {
    throw new InputError(`Can't list the files of ${repository}: ${String(error.stderr).trim()}`);
  });
  const paths = new Set(known.sort());
  for (const path of deleted) paths.delete(path);
  return {
    paths: [...paths],
    async read(path) {
      const file = join(repository, path);
      const found = await lstat(file).catch(() => null);
      return found?.isFile() && found.size <= MAX_SOURCE_BYTES ? decodeText(await readFile(file)) : null;
    },
  };
}
