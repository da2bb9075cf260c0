import { type Files, fileName, type Profile, type Result } from '@perfbot/contracts';
import {
  type ProfileSubject,
  type ProfilingSandboxes,
  profileTotalOf,
  rowsOf,
  summariseProfile,
  takeProfile,
} from '@perfbot/profile';
import { type Method, takeMeasuringCores } from '@perfbot/timing';
import { type JobLog, progressOf } from '../job-log.js';
import type { Notes } from '../notes.js';
import type { MeasuredTrial } from './measure-trials.js';

const MAX_PROFILES = 20;
const FOLDER_NAME_LENGTH = 50;

interface Candidate {
  subject: ProfileSubject;
  comparison: number;
  rows: Result[];
}

/** The profiling pass, with each comparison's profiles. It rejects only when the job is cancelled. */
export async function profileTrials(
  trials: MeasuredTrial[],
  sandboxes: ProfilingSandboxes,
  { rule, deadline, budgetSeconds, filters }: Omit<Method, 'cores'> & { filters: string[] },
  namedCores: number[] | null,
  log: JobLog,
): Promise<Notes & { profiles: Profile[][] }> {
  const [profiles, files, warnings]: [Profile[][], Files, string[]] = [[], {}, []];
  const candidates = candidatesOf(trials);
  const chosen = candidates.slice(0, MAX_PROFILES);
  let done = 0;
  // On the measuring cores, whose lock keeps this pass from another job's timing too.
  const cores = await takeMeasuringCores(namedCores, deadline.signal, log.line);
  try {
    const progress = progressOf('profile', chosen.length);
    for (const { subject, comparison, rows } of chosen) {
      if (deadline.secondsWithin(1) === 0) throw new Error(`The job reached its time limit of ${deadline.seconds} s.`);
      log.progress(progress(subject.name, done));
      log.line(`Profiling ${subject.name}`);
      const reopened = await sandboxes.reopen(subject);
      await cores.pin(
        reopened.sides.map(({ sandbox }) => sandbox),
        rows.some((row) => row.isParallel) ? cores.parallel : cores.usual,
      );
      const data = await takeProfile(reopened, sandboxes, { deadline, budgetSeconds }, log.line);
      const name = fileName([...subject.name].slice(-FOLDER_NAME_LENGTH).join('')).replace(/\.+$/, '');
      const summary = summariseProfile(
        subject,
        data,
        profileTotalOf(subject, rows, filters),
        rule,
        `profiles/${done + 1}-${name}`,
      );
      Object.assign(files, summary.files);
      profiles[comparison] = [...(profiles[comparison] ?? []), summary.profile];
      done++;
    }
  } catch (error) {
    deadline.signal.throwIfAborted();
    warnings.push(`Profiling stopped after ${done} of ${chosen.length} benchmarks. ${(error as Error).message}`);
  } finally {
    await cores.release();
  }
  if (candidates.length > done && done === MAX_PROFILES)
    warnings.push(
      `Of ${candidates.length} benchmarks, only the ${done} that changed most were profiled. Choose others with --filter.`,
    );
  const hasResults = trials.some(({ results }) => results.some(({ verdict }) => verdict !== 'failed'));
  if (candidates.length === 0 && hasResults) warnings.push('Nothing was profiled, since nothing was timed.');
  return { profiles, files, warnings };
}

/** The clearest changes first. What failed in the timing would only fail again. */
function candidatesOf(trials: MeasuredTrial[]): Candidate[] {
  const weightOf = ({ verdict, ratio }: Result): number =>
    (verdict === 'worse' || verdict === 'better' ? 1000 : 0) + Math.min(100, Math.abs(Math.log(ratio ?? 1)) || 0);
  const interestOf = ({ rows }: Candidate): number => rows.reduce((most, row) => Math.max(most, weightOf(row)), 0);
  return trials
    .flatMap(({ subjects = [], comparison, results }) =>
      subjects.map((subject) => ({ subject, comparison, rows: rowsOf(subject, results) })),
    )
    .filter(({ rows }) => rows.some(({ verdict }) => verdict !== 'failed'))
    .sort((a, b) => interestOf(b) - interestOf(a));
}
