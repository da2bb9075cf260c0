import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Side } from '@perfbot/results';
import { removeTree } from '../folders.js';
import type { JobContext } from '../job-context.js';
import { checkOut } from './checkout.js';
import { type Git, gitFor } from './git.js';
import { retryOnce } from './machine-faults.js';

/** Leaves the side's commit in `dir/fetched`, unless it is there. None of its code has run, so it may be read. */
export async function fetchSide(context: JobContext, side: Side, dir: string): Promise<string> {
  const fetched = join(dir, 'fetched');
  if (existsSync(fetched)) return fetched;
  await context.step('fetch', [side], () => fetchCommit(context, side, fetched));
  return fetched;
}

export function fetchCommit(context: JobContext, side: Side, dir: string): Promise<void> {
  const log = context.log.of(side);
  log(`Fetching ${side.commit}`);
  return fetchInto(context, context.job.source.url, side.commit, dir, log);
}

export async function fetchInto(
  context: JobContext,
  url: string,
  commit: string,
  dir: string,
  log: (line: string) => void,
): Promise<void> {
  const { job, settings, failedFetches } = context;
  // Were a later try to go well, the job would go on with what it had decided without this commit.
  if (failedFetches.has(commit)) throw failedFetches.get(commit);
  async function fetch(): Promise<void> {
    try {
      await mkdir(dir, { recursive: true });
      const signal = withinLimit(context);
      const git = await gitFor(job.source, settings.hostEnv, signal, url);
      const lfs = {
        source: job.source,
        tokenFor: url,
        store: join(context.dir, 'lfs'),
        hosts: settings.dataHosts,
        signal,
      };
      await checkOut({ git, lfs, submoduleHosts: settings.submoduleHosts, log }, url, commit, dir);
    } catch (error) {
      await removeTree(dir);
      throw error;
    }
  }
  await retryOnce(fetch, { signal: job.signal, log }).catch((error) => {
    failedFetches.set(commit, error);
    throw error;
  });
}

/** For commands that can simply be repeated. */
export async function jobGit(context: JobContext, url?: string): Promise<Git> {
  const { job, settings, log } = context;
  const git = await gitFor(job.source, settings.hostEnv, withinLimit(context), url);
  return (...args) => retryOnce(() => git(...args), { signal: job.signal, log: (line) => log.line(line) });
}

function withinLimit({ job, settings, secondsWithin }: JobContext): AbortSignal {
  const limit = AbortSignal.timeout(Math.ceil(secondsWithin(settings.limits.buildSeconds) * 1000));
  return AbortSignal.any([job.signal, limit]);
}
