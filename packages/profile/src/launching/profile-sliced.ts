import type { StackSample } from '@perfbot/contracts';
import type { AnswerOf } from '@perfbot/contracts/launch';
import type { StackSampler } from '@perfbot/harnesses';
import type { JobSandbox, Program } from '@perfbot/sandbox';
import type { Count } from '../counters.js';
import { type Recording, recordingOf, within, withUnseen } from '../recording.js';
import { isCounted } from './is-counted.js';
import { type Metered, meterLaunches, type Purpose } from './meter-launches.js';
import { countingCommand, type Perf, readCounts, readSamples, samplingCommand } from './perf.js';
import { ProfileFolder, runIn } from './profile-folder.js';
import type { Profiling, SlicedSubject } from './subject.js';

const PERF_HERTZ = 3989;
/** Each of these samples holds a copy of the stack. */
const NATIVE_HERTZ = 1999;
/** The profilers that sample only running threads. */
const SEE_NO_WAITING = ['perf', 'pprof', 'jfr'];

/** Rejects with a `SideError` where a side is at fault. */
export async function profileSliced({ sides, runner }: SlicedSubject, profiling: Profiling): Promise<void> {
  const { perf, data } = profiling;
  const { name = '', ownEngine = null } = sides[0] ?? {};
  const sampler = runner.samplerFor(perf.path !== null);
  if (ownEngine)
    data.notes.push(
      `It runs in ${ownEngine}'s own engine, so it has no counters, and its stacks include the warm-up. Remove the job's settings that need the engine.`,
    );

  async function launchAll(purposes: Purpose[]): Promise<void> {
    const switchesPerf = purposes.includes('counters') && perf.events.length > 0;
    const wrapped = sides.map(({ role, sandbox, program }) => {
      const folder = new ProfileFolder(sandbox);
      const { command, env } = purposes.includes('stacks') ? sampled(program, sampler, sandbox, perf) : program;
      const counted = switchesPerf ? countingCommand(folder, perf, command, true) : command;
      return { role, sandbox, folder, program: { command: counted, env } };
    });
    for (const { folder } of wrapped) await folder.empty();
    const hasOwnEngine = ownEngine !== null;
    const found = await meterLaunches(wrapped, { name, hasOwnEngine, warmUp: runner.warmUp, purposes, switchesPerf });

    for (const { role, sandbox, folder } of wrapped) {
      const { counters, allocations, stacks } = found[role];
      data.notes.push(...(allocations?.profiled?.notes ?? []));
      if (counters) {
        const events = await readCounts(folder, perf.events, counters.operations);
        data.counts[role].push([...events, ...[allocations, counters].flatMap(countsOf)]);
      }
      if (!stacks) continue;
      data.recordings[role].push(record(await readStacks(sampler, sandbox, stacks), stacks, sampler));
      data.profiler = sampler.name;
    }
  }

  // A profiler's own work would be counted too, so stacks have a launch of their own.
  const counting: Purpose[] = sampler.metersAllocations ? ['counters', 'allocations'] : ['counters'];
  const launches: Purpose[][] = ownEngine ? [['stacks']] : [counting, ['stacks']];
  await profiling.repeat(async () => {
    for (const purposes of launches) await launchAll(purposes);
  });
}

function sampled(program: Program, sampler: StackSampler, sandbox: JobSandbox, perf: Perf): Program {
  const folder = new ProfileFolder(sandbox);
  const { command, env } = sampler.wrap(program, folder.path, sandbox.folders.tools);
  const [unwind, hertz] = sampler.isNative ? (['dwarf', NATIVE_HERTZ] as const) : (['fp', PERF_HERTZ] as const);
  return { command: sampler.name === 'perf' ? samplingCommand(folder, perf, unwind, hertz, command) : command, env };
}

async function readStacks(sampler: StackSampler, sandbox: JobSandbox, { profiled }: Metered): Promise<StackSample[]> {
  const folder = new ProfileFolder(sandbox);
  return sampler.read({
    profiled,
    folder: folder.path,
    run: runIn(sandbox),
    perfSamples: sampler.name === 'perf' && !sampler.isNative ? await readSamples(folder, sampler.frameOfSymbol) : [],
    readFirst: (glob) => folder.list(glob).then(([first]) => (first ? folder.read(first) : null)),
  });
}

function record(
  samples: StackSample[],
  { profiled, operations, costNs }: Metered,
  { name, isNative }: StackSampler,
): Recording {
  const recording = recordingOf(profiled ? within(samples, profiled.windows) : samples, costNs / operations);
  const { userNs, kernelNs = 0 } = profiled?.usage ?? {};
  if (userNs === undefined || !(isNative || SEE_NO_WAITING.includes(name))) return recording;
  const running = name === 'perf' ? withUnseen(recording, '(kernel)', kernelNs / (userNs + kernelNs)) : recording;
  return withUnseen(running, '(waiting)', 1 - (userNs + kernelNs) / costNs);
}

function countsOf(metered: Metered | undefined): Count[] {
  const usage: AnswerOf<'profiled'>['usage'] = metered?.profiled?.usage ?? {};
  const totals: [name: string, unit: string, total: number | undefined][] = [
    ['allocated', 'B', usage.allocated],
    ['collections', '', usage.collections],
    ['gc-time', 'ns', usage.collectingNs],
    ['cpu-time', 'ns', usage.userNs === undefined ? undefined : usage.userNs + (usage.kernelNs ?? 0)],
    ['page-faults', '', usage.pageFaults],
    ['context-switches', '', usage.contextSwitches],
  ];
  return totals.flatMap(([name, unit, total]) =>
    metered && total !== undefined && isCounted({ name }) ? { name, unit, value: total / metered.operations } : [],
  );
}
