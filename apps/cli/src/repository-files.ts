import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { RepositoryFiles } from '@perfbot/discovery';
import { decodeText } from '@perfbot/formats/decode-text';

const MAX_SOURCE_BYTES = 1024 * 1024;

async function git(repository: string, ...args: string[]): Promise<Buffer> {
  const command = ['--no-optional-locks', '-C', repository, ...args];
  return (await promisify(execFile)('git', command, { maxBuffer: Infinity, encoding: 'buffer' })).stdout;
}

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
