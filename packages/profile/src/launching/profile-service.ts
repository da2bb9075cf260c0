import type { Role } from '@perfbot/contracts';
import { findPace, type Pace, SideError, scheduleOf } from '@perfbot/timing';
import { ServiceProfiler } from './service-profiler.js';
import type { Profiling, ServiceSubject } from './subject.js';

const STRETCH_NS = { counters: 50e6, stacks: 200e6 };
const NO_STACKS = 'Without perf, a server in this language has no table of functions and no flame graphs.';

/** One side's server is up at a time. Rejects with a `SideError`. */
export async function profileService({ endpoint, sides }: ServiceSubject, profiling: Profiling): Promise<void> {
  const { perf, data, budgetSeconds } = profiling;
  const profilers = sides.map((side) => ({ role: side.role, side: new ServiceProfiler(endpoint, side) }));
  const paces = new Map<Role, Pace>();

  async function launch(side: ServiceProfiler, role: Role): Promise<void> {
    const known = paces.get(role);
    const pace = known ?? (await findPace(side.server, budgetSeconds));
    paces.set(role, pace);
    const { loads, warmUpRounds } = scheduleOf(endpoint, [pace], budgetSeconds);
    const load = loads[0]?.warmUp;
    if (!load) return;
    if (known) await side.load({ load, rounds: warmUpRounds });
    const stretchOf = (ns: number) => ({ load, rounds: Math.ceil(ns / (load.count * pace.requestNs)) });
    data.counts[role].push(await side.count(stretchOf(STRETCH_NS.counters), perf));
    const sampled = await side.sample(stretchOf(STRETCH_NS.stacks), perf);
    if (!sampled) return void data.notes.push(NO_STACKS);
    data.recordings[role].push(sampled.recording);
    data.profiler = sampled.profiler;
  }

  try {
    await profiling.repeat(async () => {
      for (const { role, side } of profilers)
        await side.withLaunch(() => launch(side, role)).catch((error) => Promise.reject(new SideError(role, error)));
      // ABBA, so that a steady drift falls on both sides alike.
      profilers.reverse();
    });
  } finally {
    await Promise.all(profilers.map(({ side }) => side.server.sandbox.close()));
  }
}
