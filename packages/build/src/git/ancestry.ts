import { join } from 'node:path';
import type { Side } from '@perfbot/contracts';
import { isRemote } from './git.js';
import type { GitRepository } from './repository.js';

export type Applies = (benchmark: { since?: string }, side: Side) => boolean;

/** Tells whether a side descends from a benchmark's `since`. */
export async function findWhatApplies(
  repository: GitRepository,
  sides: Side[],
  benchmarks: { since?: string }[],
): Promise<Applies> {
  if (!benchmarks.some(({ since }) => since)) return () => true;
  const commits = [...new Set(sides.map(({ commit }) => commit))];
  const { url, snapshot } = repository.source;
  const folder = isRemote(url) ? await fetchHistory(repository, commits) : (snapshot?.url ?? url);
  const git = await repository.git();
  const ancestors = new Map<string, string>();
  for (const commit of commits) ancestors.set(commit, `\n${await git(folder, 'rev-list', commit, '--')}`);
  return ({ since }, { commit }) => !since || Boolean(ancestors.get(commit)?.includes(`\n${since.toLowerCase()}`));
}

/** The commits without their files, which is small. A checkout has no history. */
async function fetchHistory(repository: GitRepository, commits: string[]): Promise<string> {
  const { url } = repository.source;
  const dir = join(repository.dir, 'history');
  await repository.cached(['history', commits], dir, async () => {
    const git = await repository.git(url);
    await git(dir, 'init', '--quiet', '--bare', '--template=');
    await git(dir, 'remote', 'add', 'origin', url);
    await git(dir, 'fetch', '--quiet', '--no-tags', '--filter=tree:0', 'origin', ...commits);
  });
  return dir;
}
