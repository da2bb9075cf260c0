import type { Role } from '@perfbot/contracts';
import { SideError } from '@perfbot/timing';
import { CommandProfiler } from './command-profiler.js';
import type { CommandSubject, Profiling } from './subject.js';

const NO_STACKS = 'Without perf, a command has no table of functions and no flame graphs.';
const OWN_COUNT =
  'Its harness decides how often to call it, so its stacks include start-up, and it has no counters for one operation.';

/** Rejects with a `SideError`. */
export async function profileCommand(subject: CommandSubject, profiling: Profiling): Promise<void> {
  const { perf, data } = profiling;
  const sides = subject.sides.map((side) => ({ role: side.role, side: new CommandProfiler(subject, side) }));
  async function inTurn(work: (side: CommandProfiler, role: Role) => Promise<unknown>): Promise<void> {
    for (const { role, side } of sides)
      await side.takeTurn(() => work(side, role)).catch((error) => Promise.reject(new SideError(role, error)));
    // ABBA, so that a steady drift falls on both sides alike.
    sides.reverse();
  }

  const hasOwnCount = subject.benchmark.format !== undefined;
  if (!perf.path) data.notes.push(NO_STACKS);
  else if (hasOwnCount) data.notes.push(OWN_COUNT);
  if (hasOwnCount && !perf.path) return;
  try {
    await profiling.repeat(() =>
      inTurn(async (side, role) => {
        if (!hasOwnCount) {
          const events = perf.events.length > 0 ? await side.countEvents(perf) : [];
          data.counts[role].push([...events, ...(await side.countUsage())]);
        }
        if (!perf.path) return;
        data.recordings[role].push(await side.sample(perf));
        data.profiler = 'perf';
      }),
    );
  } finally {
    await Promise.all(sides.map(({ side }) => side.timer.close()));
  }
}
