// Trials that can share the machine are measured several pairs at once, each pair on a core of its own.
import type { JobSandboxes } from '@perfbot/sandbox';
import { type MeasuringCores, type Method, MustRunAlone, SandboxesByCore, type TrialResult } from '@perfbot/timing';
import type { JobLog } from '../job-log.js';
import type { Notes } from '../notes.js';
import type { Trial } from '../trials/trial.js';

export const UNPINNED = 'The benchmarks could not be pinned to cores, so they were noisier than they need be.';

interface Machine {
  method: Omit<Method, 'cores'>;
  cores: MeasuringCores;
  sandboxes: JobSandboxes;
  log: JobLog;
}

/** `measure` does a trial's work and takes its result. This gives the errors of those that must be tried again alone. */
export async function measureSideBySide<Planned extends Trial>(
  trials: Planned[],
  { method, cores, sandboxes, log }: Machine,
  measure: (trial: Planned, work: () => Promise<TrialResult & Notes>) => Promise<void>,
): Promise<Map<Planned, Error>> {
  const alone = (): Promise<never> => Promise.reject(new MustRunAlone());
  const byCore = new SandboxesByCore(cores, (sandbox) => sandboxes.reopen(sandbox));
  async function work(trial: Trial, rank: number): Promise<TrialResult & Notes> {
    const all = { count: cores.parallel.length, narrow: alone, forService: alone };
    const found = await trial.measure(trial.sides, { ...method, cores: all, spareCores: byCore.forRank(rank) });
    if (!byCore.isPinned) return { ...found, warnings: [UNPINNED, ...found.warnings] };
    return { ...found, machine: { pinnedCores: cores.apart } };
  }

  const failures = new Map<Planned, Error>();
  const faults: unknown[] = [];
  function setAside(trial: Planned, error: unknown): void {
    if (!(error instanceof MustRunAlone)) faults.push(error);
    else if (error.cause instanceof Error) {
      log.line(`${trial.name} failed beside other launches, and is tried alone. ${error.cause.message}`);
      failures.set(trial, error.cause);
    }
  }

  const { deadline } = method;
  const sharing = cores.apart.length > 0 ? trials.filter(({ canShareMachine }) => canShareMachine) : [];
  const started: Promise<void>[] = [];
  for (const [rank, trial] of sharing.entries()) {
    await byCore.pool.spare();
    if (deadline.secondsWithin(1) === 0 || deadline.signal.aborted || faults.length > 0) break;
    started.push(measure(trial, () => work(trial, rank)).catch((error: unknown) => setAside(trial, error)));
  }
  await Promise.all(started);
  if (faults.length > 0) throw faults[0];
  deadline.signal.throwIfAborted();
  return failures;
}

/** A crash that comes now and then must not vanish from the report. */
export function withEarlierFailure<Found extends TrialResult>(found: Found, { message }: Error): Found {
  const warning = `It failed beside other launches, and not alone. Unless they share a file or a port, it fails now and then: ${message}`;
  const results = found.results.map((row, index) =>
    index > 0 || row.failure ? row : { ...row, warnings: [warning, ...row.warnings] },
  );
  return { ...found, results };
}
