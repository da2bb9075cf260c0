import { StepError } from '@perfbot/harness';
import type { Outcome, Result } from '@perfbot/results';
import { allowedCores, moveSelfTo } from '@perfbot/sandbox';
import { type Entry, measureEntry, samplesOf, unmeasured } from './entries.js';
import { type JobContext, JobFailure } from './job-context.js';
import type { Stage } from './stage.js';
import type { Method } from './timing/benchmark.js';
import { defaultCores, lockCores } from './timing/core-lock.js';

const PRECISE_TIME_FACTOR = 4;
const TYPICAL_BENCHMARK_SECONDS = 6;

/** Read once, since measuring moves this process off some of them. */
let machineCores: Promise<number[]> | undefined;

/** Measures the entries on cores of their own, and adds their rows and samples to the outcome. */
export async function measureEntries(context: JobContext, entries: Entry[], outcome: Outcome): Promise<void> {
  const { job, settings, log } = context;
  machineCores ??= allowedCores();
  const allowed = await machineCores;
  const cores = settings.cores ?? defaultCores(allowed);
  const stages = new Set(entries.flatMap(({ contenders }) => contenders.map(({ stage }) => stage)));
  if (cores.length > 0 && (await pinAll([...stages], cores))) outcome.report.machine.pinnedCores = cores;
  else
    outcome.report.warnings.push(
      'The benchmarks could not be pinned to cores, so they were noisier than they need be.',
    );

  const lockable = process.platform === 'linux' ? cores : [];
  const release = await lockCores(lockable, job.signal, () =>
    log.line('Waiting for another job to leave the measuring cores'),
  );
  const others = allowed.filter((core) => !cores.includes(core));
  const hasMoved = others.length > 0 && (await moveSelfTo(others));
  try {
    await measureInTurn(context, entries, outcome);
  } finally {
    if (hasMoved) await moveSelfTo(allowed);
    release();
  }
}

async function pinAll(stages: Stage[], cores: number[]): Promise<boolean> {
  try {
    return (await Promise.all(stages.map(({ launcher }) => launcher.box.pin(cores)))).every(Boolean);
  } catch (error) {
    throw new JobFailure(
      'prepare',
      [],
      new StepError(`Can't use the cores ${cores.join(',')}.`, (error as Error).message),
    );
  }
}

async function measureInTurn(context: JobContext, entries: Entry[], outcome: Outcome): Promise<void> {
  const { job, log, harness } = context;
  const { report } = outcome;
  const { benchmarkSeconds, jobSeconds } = context.settings.limits;
  const factor = job.request.precise ? PRECISE_TIME_FACTOR : 1;
  const compared = entries.filter(({ contenders }) => contenders.length === 2).length;
  const method: Method = {
    rule: report.rule,
    errorRate: (1 - report.rule.confidence) / Math.max(1, compared),
    budgetSeconds: benchmarkSeconds * factor,
    warmUp: harness.warmUp,
  };
  const deadline = Date.parse(report.startedAt) + jobSeconds * 1000;
  const startedAt = Date.now();

  for (const [done, entry] of entries.entries()) {
    const typicalSeconds = done > 0 ? (Date.now() - startedAt) / 1000 / done : TYPICAL_BENCHMARK_SECONDS * factor;
    const secondsLeft = Math.ceil(typicalSeconds * (entries.length - done));
    job.onProgress({ step: 'measure', subject: entry.name, done, total: entries.length, secondsLeft });
    const { results, pairs } =
      Date.now() < deadline
        ? await measureEntry(context, entry, method)
        : { results: [unmeasured(entry.name, jobSeconds)], pairs: [] };
    report.comparisons[entry.comparison]?.results.push(...results);
    report.warnings.push(...pairs.flat().flatMap((track) => track.warnings));
    for (const sample of samplesOf(entry, pairs)) outcome.samples.push(sample);
    for (const result of results) log.line(summaryOf(result));
  }
}

function summaryOf({ name, metric, verdict, ratio, pairs, failure }: Result): string {
  if (failure) return `${name}: failed. ${failure.message}${failure.excerpt ? `\n${failure.excerpt}` : ''}`;
  return `${name}: ${metric} ${verdict}${ratio === null ? '' : ` at ${ratio.toFixed(3)}`} after ${pairs} pairs`;
}
