import { configNeedsWrite, mayCommand, planWorkload, Refusal, signReply, type Workload } from '@perfbot/bot';
import type { RepositoryReader, RerunRequest } from '@perfbot/forge';
import { configOfPlan } from '../config/repository-config.js';
import type { Context } from '../context.js';
import { hostOf } from '../host.js';
import { addRun } from '../runs/add-run.js';
import { checkQuotas } from '../runs/quotas.js';
import type { Job, Run } from '../store/index.js';

/** Runs checks again, on the commits and with the configuration that they had. */
export async function repeatChecks(context: Context, request: RerunRequest): Promise<void> {
  const { store, forges, links, log } = context;
  const { repository, sender } = request;
  const jobs = jobsToRepeat(context, request);
  const reader = forges.reader(repository);
  for (const runId of new Set(jobs.map((job) => job.runId))) {
    const run = store.runs.get(runId);
    const ofRun = jobs.filter((job) => job.runId === runId);
    try {
      if (!(await mayCommand(context.forges.of(reader.repository).settings, reader, sender))) {
        log.info({ run: runId, sender }, 'Ignoring a button, because its sender may not give commands');
        return;
      }
      await repeat(context, reader, run, ofRun, sender);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      log.info({ run: runId, sender, reason: error.message }, 'A check is not run again');
      if (run.replyThreadId === null) continue;
      const body = signReply(error.message, sender, { manual: links.manual });
      store.messages.add(run.replyThreadId, { kind: 'comment', body });
      context.changed();
    }
  }
}

/** While a check of that name is under way, another press does nothing. */
function jobsToRepeat({ store }: Context, { repository, commit, marker }: RerunRequest): Job[] {
  const checks = store.checks
    .ofCommit(repository.id, commit)
    .map((check) => ({ ...check, job: store.jobs.get(check.jobId) }));
  const latest = new Map(checks.map((check) => [check.name, check]));
  const wanted = marker === null ? [...latest.values()] : checks.filter((check) => check.marker === marker);
  return wanted.filter(({ name }) => latest.get(name)?.job.endedAt !== null).map(({ job }) => job);
}

async function repeat(
  context: Context,
  reader: RepositoryReader,
  run: Run,
  jobs: Job[],
  sender: string,
): Promise<void> {
  const { plan } = run;
  if (plan.configPlace.kind === 'commit' && !(await reader.canWrite(sender))) throw new Refusal(configNeedsWrite());
  const config = await configOfPlan(plan);
  const workloads: Workload[] = [];
  for (const suite of config.config.suites) {
    const targets = jobs.filter((job) => job.suite === suite.name).map(({ target }) => target);
    if (targets.length === 0) continue;
    // A suite that had a mistake was never planned, and what was wrong may have been put right.
    const earlier = plan.suites.find(({ request }) => request.name === suite.name)?.request;
    const overrides = { ...earlier, targets: earlier ? targets : targets.filter((target) => target.length > 0) };
    workloads.push(await planWorkload(hostOf(context), reader, config, suite, overrides));
  }
  checkQuotas(context, reader.repository, sender, workloads);
  const again = { ...plan, asked: null, request: { ...plan.request, snippet: null } };
  // In the forge's grain, so that a `cancel` in the same second reaches it.
  const writtenAt = Math.floor(Date.now() / 1000) * 1000;
  addRun(context, { ...run, repository: reader.repository, requester: sender, writtenAt, plan: again }, workloads);
}
