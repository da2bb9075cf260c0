import { StepError } from '@perfbot/contracts';
import type { StackSampler } from '../../harness.js';
import { readEventPipe } from './eventpipe.js';
import { benchmarkStacks, frameOfPerfMap } from './frames.js';

/** An inlined method's time is its caller's. So only the smallest are still inlined, of 0x10 bytes of IL at most. */
const LITTLE_INLINING = {
  DOTNET_JitExtDefaultPolicyMaxIL: '10',
  DOTNET_JitExtDefaultPolicyMaxILProf: '10',
  DOTNET_JitExtDefaultPolicyMaxILRoot: '10',
};

export const perfSampler: StackSampler = {
  name: 'perf',
  metersAllocations: false,
  wrap: ({ command, env }, folder) => ({
    command,
    env: {
      ...LITTLE_INLINING,
      ...env,
      // The map alone, with no dump of the code.
      DOTNET_PerfMapEnabled: '3',
      DOTNET_PerfMapJitDumpPath: folder,
      // Otherwise compiled code lies in a file's mapping, where perf gives offsets rather than addresses.
      DOTNET_EnableWriteXorExecute: '0',
    },
  }),
  frameOfSymbol: frameOfPerfMap,
  read: async ({ perfSamples, profiled }) => benchmarkStacks(perfSamples, profiled !== null),
};

export const eventPipeSampler: StackSampler = {
  name: 'eventpipe',
  metersAllocations: false,
  wrap: ({ command, env }, folder) => ({
    command,
    env: {
      ...LITTLE_INLINING,
      ...env,
      DOTNET_EnableEventPipe: '1',
      // A process that the benchmark starts writes a trace too.
      DOTNET_EventPipeOutputPath: `${folder}{pid}.nettrace`,
      DOTNET_EventPipeConfig: 'Microsoft-DotNETCore-SampleProfiler:0:5',
    },
  }),
  async read({ readFirst, profiled }) {
    const trace = await readFirst('*.nettrace');
    if (!trace) throw new StepError('The runtime wrote no EventPipe trace.');
    return benchmarkStacks(readEventPipe(trace), profiled !== null);
  },
};
