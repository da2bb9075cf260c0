import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Failure, Outcome, Report } from '@perfbot/results';
import { noteBaselines } from './baselines.js';
import { prepareKit } from './building/kit.js';
import { disassemblyFiles } from './disassembly.js';
import { checkEarly } from './early-check.js';
import type { JobContext } from './job-context.js';
import { type MeasuredTrial, measureTrials } from './measure-trials.js';
import { cataloguesOf, checkCount, planTrials } from './plan-trials.js';
import { takeProfiles } from './profiling/take-profiles.js';
import { SideFiles } from './side-files.js';
import type { Stage } from './stage.js';
import { isStage, sideDir, stageSides } from './stage-sides.js';
import { provideDataSets } from './suite/data-sets.js';
import { type Applies, findWhatApplies } from './suite/first-revisions.js';
import { keepFiles } from './suite/kept-files.js';
import { pinSource } from './suite/source-repository.js';
import type { Cast, Trial } from './trial.js';

/** Builds, compiles and measures every side, and fills the outcome as it goes. */
export async function runJob(context: JobContext, outcome: Outcome): Promise<void> {
  const { report } = outcome;
  const { suite, request } = context.task;
  await prepareKit(context);
  await checkEarly(context);

  const { source, applies } = await context.step('fetch', [], async () => {
    await provideDataSets(context);
    return {
      source: suite?.source && (await pinSource(context, suite.source)),
      applies: await findWhatApplies(context),
    };
  });
  if (suite && report.suite) {
    report.suite.params = suite.params;
    if (source && suite.source) report.suite.source = { repository: suite.source.repository, commit: source.commit };
  }

  const staged = await stageSides(context, source ? [source] : [], report);
  const trials = await measureStages(context, staged, applies, outcome);
  await keepSuiteFiles(context, staged, outcome);
  // Last of all, so that nothing that it launches or writes can reach what was measured or kept.
  if (request.profile) await takeProfiles(context, trials, outcome);
}

async function keepSuiteFiles(
  context: JobContext,
  staged: (Stage | Failure | null)[],
  outcome: Outcome,
): Promise<void> {
  const { suite, request } = context.task;
  if (!suite || suite.keep.length === 0) return;
  await context.closeBoxes();
  // A failed build's files are worth keeping too.
  const built = request.sides.flatMap((side, index) => {
    const [one, work] = [staged[index], join(sideDir(context, index), 'work')];
    return isStage(one) ? [one] : existsSync(work) ? [{ side, files: new SideFiles(work) }] : [];
  });
  await keepFiles(suite.keep, built, outcome);
}

async function measureStages(
  context: JobContext,
  staged: (Stage | Failure | null)[],
  applies: Applies,
  outcome: Outcome,
): Promise<MeasuredTrial[]> {
  const { report } = outcome;
  const stages = staged.map((one) => (isStage(one) ? one : null));
  const [base = null, ...heads] = stages.length > 1 ? stages : [null, ...stages];
  const hasHead = heads.some((head) => head !== null);
  for (const [index, one] of staged.entries()) {
    if (!one || isStage(one)) continue;
    // Where the benchmarks use something new, the head's numbers are still wanted.
    if (index === 0 && hasHead && isNewTo(context, one, applies)) warnOfNewApi(context, report, one);
    else report.failures.push(one);
  }
  if (!hasHead || (stages.length > 1 && report.failures.some((failure) => failure === staged[0]))) return [];

  const ready = stages.filter((stage) => stage !== null);
  describeStages(report, ready);
  const trials: Trial[][] = [];
  for (const head of heads) {
    const cast: Cast = [
      ...(base ? [{ role: 'base' as const, stage: base }] : []),
      ...(head ? [{ role: 'head' as const, stage: head }] : []),
    ];
    trials.push(head ? await planTrials(context, cast, applies, report) : []);
  }
  checkCount(context, trials.flat(), ready);
  Object.assign(outcome.files, disassemblyFiles(trials.flat()));
  const measured = await measureTrials(context, trials, outcome);
  for (const [index, comparison] of report.comparisons.entries()) {
    const head = heads[index];
    if (head) noteBaselines(comparison, head);
  }
  return measured;
}

function isNewTo({ task: { suite } }: JobContext, { code, sides }: Failure, applies: Applies): boolean {
  const isTooEarly = suite?.benchmarks.every((benchmark) => !sides.some((side) => applies(benchmark, side)));
  return isTooEarly || code === 'missing-api';
}

function warnOfNewApi(context: JobContext, report: Report, { step, sides, message, excerpt }: Failure): void {
  const label = sides[0]?.label;
  const reason = excerpt.split('\n').find((line) => /error/i.test(line)) ?? message;
  context.log.line(`[${label}] ${message}\n${excerpt}`);
  const subject = context.task.suite ? 'suite' : 'snippet';
  report.warnings.push(
    `The ${subject} doesn't ${step} on ${label}, so its benchmarks count as added: ${reason.trim()}`,
  );
}

function describeStages(report: Report, stages: Stage[]): void {
  report.machine.system = stages[0]?.system ?? report.machine.system;
  const runtimes = stages.map((stage) => cataloguesOf(stage).flatMap(({ runtime }) => runtime));
  const isShared = (line: string): boolean => runtimes.every((lines) => lines.length === 0 || lines.includes(line));
  const lines = stages.flatMap(({ side }, index) =>
    (runtimes[index] ?? []).map((line) => (isShared(line) ? line : `${side.label}: ${line}`)),
  );
  report.runtime = [...new Set(lines)];
  report.warnings.push(...stages.flatMap(cataloguesOf).flatMap(({ warnings }) => warnings));
}
