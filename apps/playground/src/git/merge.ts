import { randomUUID } from 'node:crypto';
import { Refusal } from '../refusal.js';
import type { MergeMethod } from '../types.js';
import type { BareRepository, Signature } from './bare-repository.js';
import { GitError } from './git.js';

export interface Merge {
  method: MergeMethod;
  base: string;
  head: string;
  author: Signature;
  message: string;
}

/** Makes the commits that GitHub's merge button would, moves no ref, and returns the last one's id. */
export async function merge(git: BareRepository, { method, base, head, author, message }: Merge): Promise<string> {
  const workTree = `${git.dir}-merge-${randomUUID()}`;
  const env = {
    GIT_AUTHOR_NAME: author.name,
    GIT_AUTHOR_EMAIL: author.email,
    GIT_COMMITTER_NAME: 'Playground',
    GIT_COMMITTER_EMAIL: 'noreply@playground.invalid',
  };
  const run = (args: string[]): Promise<Buffer> => git.git.run(['-C', workTree, ...args], { env });
  const steps: Record<MergeMethod, string[][]> = {
    merge: [['merge', '--no-ff', '--message', message, head]],
    squash: [
      ['merge', '--squash', head],
      ['commit', '--allow-empty', '--message', message],
    ],
    rebase: [['rebase', '--force-rebase', base]],
  };

  await git.text(['worktree', 'add', '--detach', workTree, method === 'rebase' ? head : base]);
  try {
    for (const step of steps[method]) await run(step);
    return (await run(['rev-parse', 'HEAD'])).toString().trim();
  } catch (error) {
    if (!(error instanceof GitError && error.message.includes('CONFLICT'))) throw error;
    throw new Refusal(405, 'Pull Request is not mergeable: it conflicts with its base branch');
  } finally {
    await git.text(['worktree', 'remove', '--force', workTree]);
  }
}
