import { createHash } from 'node:crypto';
import type { PlannedSuite } from '@perfbot/bot';
import { type Files, InputError, type Request } from '@perfbot/contracts';
import { type FinishedJob, joinSuites } from '@perfbot/report';
import { uploadMeasurement, uploadZip } from '../artifacts/uploads.js';
import type { Inputs } from '../inputs.js';
import { MAX_SUMMARY_BYTES, writeSummary } from '../job-summary.js';
import type { MeasuredSuite } from '../measurement.js';
import { decodePlan, type Plan, type PlannedJob } from '../plan.js';
import { planEvent } from '../planning/plan-event.js';
import { createPlanner } from '../planning/planner.js';
import { applyGate } from '../reporting/gate.js';
import { resultText } from '../reporting/result-text.js';
import { searchOf } from '../search.js';
import { urlOf, type WorkflowRun } from '../workflow-run.js';
import { bisect } from './bisect.js';
import { createMeasurer, type Measure } from './measurer.js';

/** The one step that runs a repository's code. It writes nothing but its job's summary and artifacts. */
export async function measureStep(run: WorkflowRun, inputs: Inputs): Promise<void> {
  const isAlone = inputs.plan === undefined && inputs.job === undefined;
  const plan = isAlone ? await planAlone(run, inputs) : decodePlan(inputs.plan);
  if (!plan) return;
  const id = isAlone ? 0 : (inputs.job ?? -1);
  const job = plan.jobs[id];
  if (!job) throw new InputError("The input job: expected the id of one of the plan's jobs.");

  const { suites, files } = await measureJob(createMeasurer(run, inputs, job.shard.count), plan, job);
  if (!isAlone) await uploadMeasurement(run, id, { jobs: plan.jobs.map(({ target }) => ({ target })), suites });
  const zip = await uploadZip(run, id, files);
  const results = { target: job.target, shards: 1, parts: [{ suites, zip }] };
  // Shards have one table, which the last step makes.
  if (job.shard.count === 1)
    await writeSummary(resultText(run, plan, results, { runUrl: urlOf(run), maxBytes: MAX_SUMMARY_BYTES }));
  if (isAlone) applyGate(plan, [results], inputs);
}

/** All suites run on this runner, whatever their targets. */
async function planAlone(run: WorkflowRun, inputs: Inputs): Promise<Plan | null> {
  if (run.event === 'issue_comment')
    throw new InputError('A comment needs the step `plan` first, which checks who wrote it.');
  const plan = await planEvent(run, createPlanner(run, { ...inputs, shards: 1 }));
  const [first] = plan?.jobs ?? [];
  if (!plan || !first) return null;
  const suites = new Map(plan.jobs.flatMap((job) => job.suites).map((suite) => [suite?.request.name, suite]));
  return { ...plan, jobs: [{ ...first, target: [], suites: [...suites.values()] }] };
}

function requestOf({ request }: Plan, suite: PlannedSuite | null): Request {
  return { ...request, suite: suite?.request ?? null, snippet: suite ? null : request.snippet };
}

async function measureJob(
  measure: Measure,
  plan: Plan,
  job: PlannedJob,
): Promise<{ suites: MeasuredSuite[]; files: Files }> {
  // A command gets a comment for each target. Otherwise all are read together.
  const together = plan.cause.kind === 'comment' ? [job] : plan.jobs.filter(({ shard }) => shard.index === 0);
  const share = { shard: job.shard, jobsInReport: together.flatMap(({ suites }) => suites).length };
  const [suites, finished, files]: [MeasuredSuite[], FinishedJob[], Files] = [[], [], {}];
  for (const suite of job.suites) {
    const request = requestOf(plan, suite);
    const whole = request.sides.length > 0 ? await measure(request, share) : null;
    if (whole) finished.push(whole);
    const search = searchOf(plan, whole?.report ?? null);
    const steps = search ? await bisect(measure, request, search) : [];
    for (const [index, step] of steps.entries()) {
      const folder = `bisection/${suite?.request.name ?? 'snippet'}/${index + 1}`;
      for (const [path, content] of Object.entries(step.files())) files[`${folder}/${path}`] = content;
    }
    suites.push({
      report: whole?.report ?? null,
      listed: whole?.names.length ? createHash('sha256').update(JSON.stringify(whole.names)).digest('hex') : null,
      steps: steps.map(({ base, head, report }) => ({ base, head, report })),
    });
  }
  return { suites, files: { ...(finished.length > 0 && joinSuites(finished, []).files()), ...files } };
}
