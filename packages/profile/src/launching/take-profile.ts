import { StepError } from '@perfbot/contracts';
import { type Method, SideError } from '@perfbot/timing';
import { profileCommand } from './profile-command.js';
import { profileService } from './profile-service.js';
import { profileSliced } from './profile-sliced.js';
import type { ProfilingSandboxes } from './profiling-sandboxes.js';
import type { ProfileData, ProfileSubject, Profiling } from './subject.js';

/** For each side. Their spread shows what is noise. */
const LAUNCHES = 4;
/** After this long, a slow benchmark makes do with the launches that it has. */
const SAMPLING_SECONDS = 120;
/** Where a benchmark is given little time, so is its profile: this many times as much. */
const BUDGET_FACTOR = 4;

/** Launches a subject under the profilers. A failure becomes a note, and loses nothing that came before it. */
export async function takeProfile(
  subject: ProfileSubject,
  sandboxes: ProfilingSandboxes,
  { deadline, budgetSeconds }: Pick<Method, 'deadline' | 'budgetSeconds'>,
  log: (line: string) => void,
): Promise<ProfileData> {
  const data: ProfileData = {
    profiler: null,
    recordings: { base: [], head: [] },
    counts: { base: [], head: [] },
    notes: [],
  };
  async function repeat(sample: () => Promise<void>): Promise<void> {
    const seconds = Math.min(SAMPLING_SECONDS, BUDGET_FACTOR * budgetSeconds);
    const end = performance.now() + 1000 * deadline.secondsWithin(seconds);
    for (let launch = 0; launch === 0 || (launch < LAUNCHES && performance.now() < end); launch++) await sample();
  }
  try {
    const profiling: Profiling = { perf: await sandboxes.perf(), data, budgetSeconds, repeat };
    data.notes.push(...profiling.perf.notes);
    if (subject.kind === 'service') await profileService(subject, profiling);
    else await (subject.kind === 'sliced' ? profileSliced(subject, profiling) : profileCommand(subject, profiling));
  } catch (error) {
    deadline.signal.throwIfAborted();
    const cause = (error instanceof SideError ? error.cause : error) as Error;
    const side = subject.sides.find(({ role }) => error instanceof SideError && role === error.role)?.side;
    const note = `Profiling failed${side ? ` on ${side.label}` : ''}, which doesn't affect the timing. ${cause.message}`;
    log(`${subject.name}: ${note}${cause instanceof StepError && cause.excerpt ? `\n${cause.excerpt}` : ''}`);
    data.notes.push(note);
  }
  return data;
}
