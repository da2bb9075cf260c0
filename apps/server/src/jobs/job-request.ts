import type { Request } from '@perfbot/results';
import type { Job, PlannedSuite, Run } from '@perfbot/store';
import type { Context } from '../context.js';
import { maySeePrivate } from '../runs/suite-source.js';

/** Null for the snippet's job. */
export function suiteOf({ plan }: Run, job: Job): PlannedSuite | null {
  return plan.suites.find(({ request }) => request.name === job.suite) ?? null;
}

export function requestOf(run: Run, job: Job): Request {
  const suite = suiteOf(run, job)?.request ?? null;
  return { ...run.plan.request, suite, snippet: suite ? null : run.plan.request.snippet };
}

/** For the job's repository, and for its suite's private source while that is still allowed. */
export async function createTokenFor({ store, github }: Context, job: Job): Promise<string> {
  const run = store.runs.get(job.runId);
  const { repository } = run;
  const sourceId = suiteOf(run, job)?.privateSourceId ?? null;
  const isCovered = sourceId !== null && (await maySeePrivate(github.reader(repository), repository.owner));
  return github.createFetchToken(repository, isCovered ? [sourceId] : []);
}
