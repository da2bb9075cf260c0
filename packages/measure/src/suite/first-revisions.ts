import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Benchmark } from '@perfbot/config';
import type { Side } from '@perfbot/results';
import { jobGit } from '../building/fetch-side.js';
import { isRemote } from '../building/git.js';
import { nameFor } from '../folders.js';
import type { JobContext } from '../job-context.js';

export type Applies = (benchmark: Benchmark, side: Side) => boolean;

/** Tells whether a side descends from a benchmark's `since`. */
export async function findWhatApplies(context: JobContext): Promise<Applies> {
  const { job, task } = context;
  if (!task.suite?.benchmarks.some(({ since }) => since)) return () => true;
  const commits = [...new Set(job.request.sides.map(({ commit }) => commit))];
  const git = await jobGit(context);
  const repository = isRemote(job.source.url) ? await fetchHistory(context, commits) : job.source.url;
  const ancestors = new Map<string, string>();
  for (const commit of commits) ancestors.set(commit, `\n${await git(repository, 'rev-list', commit, '--')}`);
  return ({ since }, { commit }) => !since || Boolean(ancestors.get(commit)?.includes(`\n${since.toLowerCase()}`));
}

/** The commits without their files, which is small. A checkout has no history. */
async function fetchHistory(context: JobContext, commits: string[]): Promise<string> {
  const { job, cache } = context;
  const dir = join(context.dir, 'history');
  const key = nameFor(['history', job.source.id, commits]);
  if (await cache.restore(key, dir)) return dir;
  const git = await jobGit(context);
  await mkdir(dir);
  await git(dir, 'init', '--quiet', '--bare', '--template=');
  await git(dir, 'remote', 'add', 'origin', job.source.url);
  await git(dir, 'fetch', '--quiet', '--no-tags', '--filter=tree:0', 'origin', ...commits);
  await cache.store(key, dir).catch(() => false);
  return dir;
}
