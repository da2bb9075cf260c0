import { StepError } from '@perfbot/harness';
import type { Outcome, Result } from '@perfbot/results';
import { fileName } from '../file-name.js';
import type { JobContext } from '../job-context.js';
import type { MeasuredTrial } from '../measure-trials.js';
import { withMeasuringCores } from '../measuring-cores.js';
import { SideError } from '../timing/pair.js';
import { profileCommand } from './profile-command.js';
import { profileSliced } from './profile-sliced.js';
import { ProfilingStages } from './profiling-stages.js';
import type { Harvest, Pass, Subject } from './subject.js';
import { summarise } from './summarise.js';
import { rowsOf, yardstickOf } from './yardstick.js';

const MAX_PROFILES = 20;
/** For each side. Their spread shows what is noise. */
const LAUNCHES = 4;
/** After this long, a slow benchmark makes do with the launches that it has. */
const SAMPLING_SECONDS = 120;
const TYPICAL_SECONDS = 10;
const FOLDER_NAME_LENGTH = 50;

interface Candidate {
  subject: Subject;
  comparison: number;
  rows: Result[];
}

/** The profiling pass. It only ever adds to the outcome, and rejects only when the job is cancelled. */
export async function takeProfiles(context: JobContext, trials: MeasuredTrial[], outcome: Outcome): Promise<void> {
  const { report } = outcome;
  for (const comparison of report.comparisons) comparison.profiles = [];
  const candidates = candidatesOf(trials);
  const chosen = candidates.slice(0, MAX_PROFILES);
  let done = 0;
  try {
    await context.closeBoxes();
    // On the measuring cores, whose lock keeps this pass from another job's timing too.
    await withMeasuringCores(context, structuredClone(report), async (pin) => {
      const stages = new ProfilingStages(context, pin);
      const startedAt = Date.now();
      for (const candidate of chosen) {
        if (context.secondsWithin(1) === 0)
          throw new Error(`The job reached its time limit of ${context.jobSeconds} s.`);
        const each = done > 0 ? (Date.now() - startedAt) / 1000 / done : TYPICAL_SECONDS;
        const [total, secondsLeft] = [chosen.length, Math.ceil(each * (chosen.length - done))];
        context.job.onProgress({ step: 'profile', subject: candidate.subject.name, done, total, secondsLeft });
        context.log.line(`Profiling ${candidate.subject.name}`);
        await takeProfile(context, candidate, stages, done + 1, outcome);
        done++;
      }
    });
  } catch (error) {
    context.job.signal.throwIfAborted();
    report.warnings.push(`Profiling stopped after ${done} of ${chosen.length} benchmarks. ${(error as Error).message}`);
  }
  if (candidates.length > done && done === MAX_PROFILES)
    report.warnings.push(
      `Of ${candidates.length} benchmarks, only the ${done} that changed most were profiled. Choose others with --filter.`,
    );
  const hasResults = trials.some(({ results }) => results.some(({ verdict }) => verdict !== 'failed'));
  if (candidates.length === 0 && hasResults) report.warnings.push('Nothing was profiled, since nothing was timed.');
}

/** The clearest changes first. What failed in the timing would only fail again. */
function candidatesOf(trials: MeasuredTrial[]): Candidate[] {
  const weightOf = ({ verdict, ratio }: Result): number =>
    (verdict === 'worse' || verdict === 'better' ? 1000 : 0) + Math.min(100, Math.abs(Math.log(ratio ?? 1)) || 0);
  const interestOf = ({ rows }: Candidate): number => rows.reduce((most, row) => Math.max(most, weightOf(row)), 0);
  return trials
    .flatMap(({ trial, comparison, results }) =>
      (trial.subjects ?? []).map((subject) => ({ subject, comparison, rows: rowsOf(subject, results) })),
    )
    .filter(({ rows }) => rows.some(({ verdict }) => verdict !== 'failed'))
    .sort((a, b) => interestOf(b) - interestOf(a));
}

async function takeProfile(
  context: JobContext,
  { subject, comparison, rows }: Candidate,
  stages: ProfilingStages,
  number: number,
  { report, files }: Outcome,
): Promise<void> {
  const harvest: Harvest = {
    profiler: null,
    recordings: { base: [], head: [] },
    counts: { base: [], head: [] },
    notes: [],
  };
  const isParallel = rows.some((row) => row.isParallel);
  const ready: Subject =
    subject.kind === 'sliced'
      ? { ...subject, cast: await stages.of(subject.cast, isParallel) }
      : { ...subject, cast: await stages.of(subject.cast, isParallel) };
  try {
    const pass: Pass = { perf: await stages.perf(), harvest, repeat: (sample) => repeat(context, sample) };
    harvest.notes.push(...pass.perf.notes);
    await (ready.kind === 'sliced'
      ? profileSliced(ready, context.harness, pass)
      : profileCommand(context, ready, pass));
  } catch (error) {
    context.job.signal.throwIfAborted();
    harvest.notes.push(explain(context, subject, error));
  }
  const folder = `profiles/${number}-${fileName([...subject.name].slice(-FOLDER_NAME_LENGTH).join('')).replace(/\.+$/, '')}`;
  const summary = summarise(subject, harvest, yardstickOf(subject, rows, context.task.request), report.rule, folder);
  Object.assign(files, summary.files);
  report.comparisons[comparison]?.profiles?.push(summary.profile);
}

async function repeat(context: JobContext, sample: () => Promise<void>): Promise<void> {
  const deadline = performance.now() + 1000 * context.secondsWithin(SAMPLING_SECONDS);
  for (let launch = 0; launch === 0 || (launch < LAUNCHES && performance.now() < deadline); launch++) await sample();
}

function explain({ log }: JobContext, { name, cast }: Subject, error: unknown): string {
  const cause = (error instanceof SideError ? error.cause : error) as Error;
  const side = cast.find(({ role }) => error instanceof SideError && role === error.role)?.stage.side;
  const note = `Profiling failed${side ? ` on ${side.label}` : ''}, which doesn't affect the timing. ${cause.message}`;
  log.line(`${name}: ${note}${cause instanceof StepError && cause.excerpt ? `\n${cause.excerpt}` : ''}`);
  return note;
}
