import type { Workload } from '@perfbot/bot';
import { Refusal } from '@perfbot/bot';
import type { Repository } from '@perfbot/forge';
import type { Context } from '../context.js';
import { tooManyJobs, tooManyRuns } from '../messages/quotas.js';

const DAY_MS = 86_400_000;

/** Throws a `Refusal` when the person may not start these now. */
export function checkQuotas(
  { settings, store }: Context,
  { forge }: Repository,
  requester: string,
  workloads: Workload[],
): void {
  const newJobs = workloads.flatMap(({ targets }) => targets).length;
  const unfinished = store.jobs.countUnfinishedOf(forge, requester);
  if (unfinished + newJobs > settings.jobsPerUser) throw new Refusal(tooManyJobs(settings, unfinished, newJobs));
  const now = Date.now();
  const blocking = store.runs.timesOf(forge, requester, now - DAY_MS).at(-settings.runsPerUserPerDay);
  if (blocking !== undefined) throw new Refusal(tooManyRuns(settings, (blocking + DAY_MS - now) / 1000));
}
