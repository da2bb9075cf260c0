import type { AnswerOf, Harness, Program } from '@perfbot/harness';
import { type Count, type Recording, recordingOf, type StackSample, within, withUnseen } from '@perfbot/profile';
import type { Stage } from '../stage.js';
import { emptyFolder } from './errand.js';
import { countingCommand, readCounts } from './perf.js';
import { type Sampler, samplerFor } from './samplers.js';
import type { Pass, SlicedSubject } from './subject.js';
import { type Purpose, type Watch, watchLaunches } from './watch-launches.js';

const OWN_ENGINE =
  "It runs in BenchmarkDotNet's own engine, so it has no counters, and its stacks include the warm-up. Remove the job's settings that need the engine.";

/** Rejects with a `SideError` where a side is at fault. */
export async function profileSliced({ cast }: SlicedSubject, harness: Harness, pass: Pass): Promise<void> {
  const { perf, harvest } = pass;
  const { name = '', hasOwnEngine = false } = cast[0]?.benchmark ?? {};
  const sampler = samplerFor(harness, perf);
  if (hasOwnEngine) harvest.notes.push(OWN_ENGINE);

  async function launchAll(purposes: Purpose[]): Promise<void> {
    const switchesPerf = purposes.includes('counters') && perf.events.length > 0;
    const wrap = (stage: Stage, program: Program): Program => {
      const { command, env } = purposes.includes('stacks') ? sampler.wrap(stage, program) : program;
      return { command: switchesPerf ? countingCommand(stage, perf, command, true) : command, env };
    };
    for (const { stage } of cast) await emptyFolder(stage);
    const sides = cast.map(({ role, stage, benchmark }) => ({
      role,
      launcher: { ...stage.launcher, program: wrap(stage, benchmark.program) },
    }));
    const watches = await watchLaunches(sides, { name, hasOwnEngine, warmUp: harness.warmUp, purposes, switchesPerf });

    for (const { role, stage } of cast) {
      const { counters, allocations, stacks } = watches.get(role) ?? {};
      harvest.notes.push(...(allocations?.watched?.notes ?? []));
      if (counters) {
        const events = await readCounts(stage, perf.events, counters.operations);
        harvest.counts[role].push([...events, ...[allocations, counters].flatMap(countsOf)]);
      }
      if (!stacks) continue;
      harvest.recordings[role].push(record(await sampler.read(stage, stacks.watched), stacks, sampler));
      harvest.profiler = sampler.name;
    }
  }

  // A profiler's own work would be counted too, so stacks have a launch of their own.
  const counting: Purpose[] = sampler.name === 'v8' ? ['counters', 'allocations'] : ['counters'];
  const launches: Purpose[][] = hasOwnEngine ? [['stacks']] : [counting, ['stacks']];
  await pass.repeat(async () => {
    for (const purposes of launches) await launchAll(purposes);
  });
}

function record(samples: StackSample[], { watched, operations, costNs }: Watch, { name }: Sampler): Recording {
  const recording = recordingOf(watched ? within(samples, watched.windows) : samples, costNs / operations);
  if (!watched || name !== 'perf') return recording;
  const { userNs = 0, kernelNs = 0 } = watched.usage;
  const running = withUnseen(recording, '(kernel)', kernelNs / (userNs + kernelNs));
  return withUnseen(running, '(waiting)', 1 - (userNs + kernelNs) / costNs);
}

function countsOf(watch: Watch | undefined): Count[] {
  const usage: AnswerOf<'watched'>['usage'] = watch?.watched?.usage ?? {};
  const totals: [name: string, unit: string, total: number | undefined][] = [
    ['allocated', 'B', usage.allocated],
    ['collections', '', usage.collections],
    ['gc-time', 'ns', usage.collectingNs],
    ['cpu-time', 'ns', usage.userNs === undefined ? undefined : usage.userNs + (usage.kernelNs ?? 0)],
    ['page-faults', '', usage.pageFaults],
    ['context-switches', '', usage.contextSwitches],
  ];
  return totals.flatMap(([name, unit, total]) =>
    watch && total !== undefined ? { name, unit, value: total / watch.operations } : [],
  );
}
