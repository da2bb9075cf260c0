import type { PlannedSuite } from '@perfbot/bot';
import { findSource, sourceOutOfReach } from '@perfbot/bot';
import type { Request } from '@perfbot/contracts';
import { configOfPlan } from '../config/repository-config.js';
import type { Context } from '../context.js';
import { hostOf } from '../host.js';
import { relayTokenOf } from '../relay-token.js';
import type { Job, Run } from '../store/index.js';

/** Null for the snippet's job. */
export function suiteOf({ plan }: Run, job: Job): PlannedSuite | null {
  return plan.suites.find(({ request }) => request.name === job.suite) ?? null;
}

export function requestOf(run: Run, job: Job): Request {
  const suite = suiteOf(run, job)?.request ?? null;
  return { ...run.plan.request, suite, snippet: suite ? null : run.plan.request.snippet };
}

/** For the job's repository, and for its suite's private source while that is still allowed. */
export async function createTokenFor(context: Context, job: Job): Promise<string> {
  const run = context.store.runs.get(job.runId);
  const { gitAccess } = context.forges.of(run.repository);
  if ('relay' in gitAccess) return relayTokenOf(job);
  const sourceId = suiteOf(run, job)?.privateSourceId ?? null;
  const isCovered = sourceId !== null && (await sourceRefusal(context, job)) === null;
  return gitAccess.createFetchToken(run.repository, isCovered ? [sourceId] : []);
}

/** Why the job may no longer use the private source that it was planned with, in Markdown. Null when it may. */
export async function sourceRefusal(context: Context, job: Job): Promise<string | null> {
  const run = context.store.runs.get(job.runId);
  const planned = suiteOf(run, job);
  if (!planned || planned.privateSourceId === null) return null;
  const { config } = await configOfPlan(run.plan);
  const written = config.suites.find(({ name }) => name === job.suite)?.source?.repository ?? '';
  const source = written ? await findSource(hostOf(context), context.forges.reader(run.repository), written) : null;
  return source?.repository.id === planned.privateSourceId ? null : sourceOutOfReach(planned.request.name, written);
}
