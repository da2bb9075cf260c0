// The ways to sample the stacks of a launch that speaks the protocol.
import { type AnswerOf, type Harness, type Program, StepError } from '@perfbot/harness';
import { benchmarkStacks, readEventPipe, readV8Profile, type StackSample } from '@perfbot/profile';
import type { Profile } from '@perfbot/results';
import type { Stage } from '../stage.js';
import { FOLDER, MAX_FILE_BYTES, pathOf } from './errand.js';
import { type Perf, readSamples, samplingCommand } from './perf.js';

const PERF_HERTZ = 3989;

export interface Sampler {
  name: NonNullable<Profile['profiler']>;
  wrap(stage: Stage, program: Program): Program;
  /** After the launch has ended. `watched` is null for one that the harness's own engine drove. */
  read(stage: Stage, watched: AnswerOf<'watched'> | null): Promise<StackSample[]>;
}

const v8: Sampler = {
  name: 'v8',
  // V8 books much of an inlined function's time to its caller, so only the smallest are still inlined.
  wrap: (_, { command, env }) => ({ command: command.toSpliced(1, 0, '--max-inlined-bytecode-size=27'), env }),
  read: async (_, watched) => readV8Profile(watched?.cpuProfile),
};

const dotnetPerf = (perf: Perf): Sampler => ({
  name: 'perf',
  wrap: (stage, { command, env }) => ({
    command: samplingCommand(stage, perf, 'fp', PERF_HERTZ, command),
    env: {
      ...env,
      // The map alone, with no dump of the code.
      DOTNET_PerfMapEnabled: '3',
      DOTNET_PerfMapJitDumpPath: pathOf(stage),
      // Otherwise compiled code lies in a file's mapping, where perf gives offsets rather than addresses.
      DOTNET_EnableWriteXorExecute: '0',
    },
  }),
  read: async (stage, watched) => benchmarkStacks(await readSamples(stage), watched !== null),
});

const eventPipe: Sampler = {
  name: 'eventpipe',
  wrap: (stage, { command, env }) => ({
    command,
    env: {
      ...env,
      DOTNET_EnableEventPipe: '1',
      // A process that the benchmark starts writes a trace too.
      DOTNET_EventPipeOutputPath: pathOf(stage, '{pid}.nettrace'),
      DOTNET_EventPipeConfig: 'Microsoft-DotNETCore-SampleProfiler:0:5',
    },
  }),
  async read({ scratch }, watched) {
    const traces = await scratch.list([`${FOLDER}/*.nettrace`]);
    const [first] = traces.map(({ path }) => path).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
    const trace = first && (await scratch.read(first, MAX_FILE_BYTES, 'The trace'));
    if (!trace) throw new StepError('The runtime wrote no EventPipe trace.');
    return benchmarkStacks(readEventPipe(trace), watched !== null);
  },
};

/** perf sees native code too, and needn't wait for a safe point. EventPipe needs nothing of the machine. */
export function samplerFor({ stacks }: Harness, perf: Perf): Sampler {
  return stacks === 'v8' ? v8 : perf.path ? dotnetPerf(perf) : eventPipe;
}
