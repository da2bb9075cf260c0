import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Side } from '@perfbot/results';
import { removeTree } from '../folders.js';
import { type JobContext, JobFailure } from '../job-context.js';
import { checkOut } from './checkout.js';
import { type Git, gitFor } from './git.js';
import { retryOnce } from './machine-faults.js';

/** Leaves the side's commit in `dir/fetched`, unless it is there. None of its code has run, so it may be read. */
export async function fetchSide(context: JobContext, side: Side, dir: string): Promise<string> {
  const fetched = join(dir, 'fetched');
  if (existsSync(fetched)) return fetched;
  // A later try that went well would give a side about which the job has already decided.
  const earlier = context.failedFetches.get(side.commit);
  if (earlier) throw earlier;
  await context
    .step('fetch', [side], () => fetchCommit(context, side, fetched))
    .catch((error) => {
      if (error instanceof JobFailure) context.failedFetches.set(side.commit, error);
      throw error;
    });
  return fetched;
}

export function fetchCommit(context: JobContext, side: Side, dir: string): Promise<void> {
  const log = context.log.of(side);
  log(`Fetching ${side.commit}`);
  return fetchInto(context, context.job.source.url, side.commit, dir, log);
}

export function fetchInto(
  context: JobContext,
  url: string,
  commit: string,
  dir: string,
  log: (line: string) => void,
): Promise<void> {
  const { job, settings } = context;
  async function fetch(): Promise<void> {
    try {
      await mkdir(dir, { recursive: true });
      const signal = withinLimit(context);
      const git = await gitFor(job.source, settings.hostEnv, signal);
      const lfs = { source: job.source, store: join(context.dir, 'lfs'), hosts: settings.dataHosts, signal };
      await checkOut({ git, lfs, submoduleHosts: settings.submoduleHosts, log }, url, commit, dir);
    } catch (error) {
      await removeTree(dir);
      throw error;
    }
  }
  return retryOnce(fetch, { signal: job.signal, log, clear: async () => {} });
}

export function jobGit(context: JobContext): Promise<Git> {
  return gitFor(context.job.source, context.settings.hostEnv, withinLimit(context));
}

function withinLimit({ job, settings, secondsWithin }: JobContext): AbortSignal {
  const limit = AbortSignal.timeout(Math.ceil(secondsWithin(settings.limits.buildSeconds) * 1000));
  return AbortSignal.any([job.signal, limit]);
}
