import { join } from 'node:path';
import { StepError } from '@perfbot/harness';
import type { Failure, Outcome, Report, Side } from '@perfbot/results';
import { noteBaselines } from './baselines.js';
import { buildSide } from './building/build-side.js';
import { prepareKit } from './building/kit.js';
import { disassemblyFiles } from './disassembly.js';
import { checkEarly } from './early-check.js';
import { type Entry, planEntries } from './entries.js';
import { type JobContext, JobFailure } from './job-context.js';
import { measureEntries } from './measure-entries.js';
import { type Stage, setStage } from './stage.js';

const NAMES_IN_EXCERPT = 20;

/** Builds, compiles and measures every side in `dir`, and fills the outcome as it goes. */
export async function runJob(context: JobContext, dir: string, outcome: Outcome): Promise<void> {
  const { report } = outcome;
  const { sides } = context.job.request;
  // Paths of one length, since even that can shift a program's memory, and so its speed.
  const dirOf = (index: number): string => join(dir, String(index).padStart(3, '0'));

  await prepareKit(context, dir);
  await checkEarly(context, dir);

  const failures: (Failure | null)[] = [];
  for (const [index, side] of sides.entries()) {
    failures.push(await buildSide(context, side, dirOf(index)).then(() => null, failureOf));
  }
  report.failures.push(...failures.filter((failure) => failure !== null));
  if (failures[0] || (sides.length > 1 && failures.slice(1).every(Boolean))) return;

  const staged: (Stage | Failure | null)[] = [];
  for (let first = 0; first < sides.length; first += 2) {
    const stageAt = (side: Side, index: number): Promise<Stage | Failure> | null =>
      failures[index] ? null : setStage(context, side, dirOf(index)).catch(failureOf);
    staged.push(
      ...(await settleAll(sides.slice(first, first + 2).map((side, offset) => stageAt(side, first + offset)))),
    );
  }
  const stages = staged.map((one) => (one && 'launcher' in one ? one : null));
  const [base = null, ...heads] = sides.length > 1 ? stages : [null, ...stages];
  const hasHead = heads.some((head) => head !== null);
  for (const [index, one] of staged.entries()) {
    if (!one || 'launcher' in one) continue;
    // A snippet that only the base rejects uses something new, and the head's numbers are still wanted.
    if (index === 0 && hasHead && one.cause === 'error') warnOfNewApi(context, report, one);
    else report.failures.push(one);
  }
  if (!hasHead || (sides.length > 1 && report.failures.some((failure) => failure === staged[0]))) return;

  const ready = stages.filter((stage) => stage !== null);
  describeStages(report, ready);
  const entries = heads.flatMap((head, comparison) => (head ? planEntries(comparison, base, head) : []));
  checkCount(context, entries, ready);
  Object.assign(outcome.files, disassemblyFiles(entries));
  await measureEntries(context, entries, outcome);
  noteBaselines(report.comparisons, entries);
}

function failureOf(error: unknown): Failure {
  if (error instanceof JobFailure) return error.failure;
  throw error;
}

/** Waits for all even when one rejects, so that nothing still runs while the job is cleared away. */
async function settleAll<Value>(work: (Promise<Value> | null)[]): Promise<(Value | null)[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

function warnOfNewApi(context: JobContext, report: Report, { step, sides, message, excerpt }: Failure): void {
  const label = sides[0]?.label;
  const reason = excerpt.split('\n').find((line) => /error/i.test(line)) ?? message;
  context.log.line(`[${label}] ${message}\n${excerpt}`);
  report.warnings.push(`The snippet doesn't ${step} on ${label}, so its benchmarks count as added: ${reason.trim()}`);
}

function describeStages(report: Report, stages: Stage[]): void {
  report.machine.system = stages[0]?.system ?? report.machine.system;
  const isShared = (line: string): boolean => stages.every(({ catalogue }) => catalogue.runtime.includes(line));
  const lines = stages.flatMap(({ side, catalogue }) =>
    catalogue.runtime.map((line) => (isShared(line) ? line : `${side.label}: ${line}`)),
  );
  report.runtime = [...new Set(lines)];
  report.warnings.push(...stages.flatMap(({ catalogue }) => catalogue.warnings));
}

function checkCount({ job }: JobContext, entries: Entry[], stages: Stage[]): void {
  const count = new Set(entries.map(({ name }) => name)).size;
  const namesOf = ({ catalogue }: Stage): string[] => [
    ...catalogue.benchmarks.map(({ name }) => name),
    ...catalogue.unmatched,
  ];
  const all = [...new Set(stages.flatMap(namesOf))];
  const listed = [...all.slice(0, NAMES_IN_EXCERPT), ...(all.length > NAMES_IN_EXCERPT ? ['…'] : [])].join('\n');
  const refusal = (message: string, excerpt: string): JobFailure =>
    new JobFailure('load', [], new StepError(message, excerpt));
  if (all.length === 0)
    throw refusal('The snippet has no benchmarks. One looks like this:', "bench('parse', () => parse(text));");
  if (count === 0) throw refusal(`No benchmark matches ${job.request.filters.join(' ')}. These exist:`, listed);
  if (count > (job.maxBenchmarks ?? Infinity)) {
    throw refusal(
      `There are ${count} benchmarks, and the limit is ${job.maxBenchmarks}. Choose some with --filter.`,
      listed,
    );
  }
}
