// Samples the stacks of a program in machine code. The sandbox needs `cc` and binutils, as any link does.
import { fileURLToPath } from 'node:url';
import { type Frame, StepError } from '@perfbot/contracts';
import type { SampledLaunch, StackSampler } from '../../harness.js';
import { type NativeFrame, readSymbols } from './symbols.js';

export type { NativeFrame };

/** For a harness's `files`. */
export const SAMPLER_FILES = {
  'sampler.c': fileURLToPath(new URL('../../../dist/common/native/sampler.c', import.meta.url)),
};

/** The frames to show of a stack, the outermost caller first. With none, the sample is left out. */
export type UserFrames = (frames: NativeFrame[]) => Frame[];

const PRELOAD = `cc -O1 -shared -fPIC -o "$2sampler.so" "$1/sampler.c" || exit
export PERFBOT_STACKS="$2stacks" LD_PRELOAD="sampler.so\${LD_PRELOAD:+:$LD_PRELOAD}" LD_LIBRARY_PATH="\${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$2"
shift 2; exec "$@"`;
const LIST_STACKS = 'perf script --input "$1perf.data" --ns --no-inline --fields time,ip,dso > "$1stacks"';

const HEADING = /^ *(\d+\.\d+): *$/;
const FRAME = /^\t *([\da-f]+) \((.*)\)$/;

/** The program must be the executable itself, and not a script that starts it. Without perf it must be linked dynamically. */
export function nativeSampler(hasPerf: boolean, userFrames: UserFrames): StackSampler {
  return {
    name: hasPerf ? 'perf' : 'signals',
    metersAllocations: false,
    isNative: true,
    wrap: ({ command, env }, folder, tools) => ({
      command: hasPerf ? command : ['sh', '-c', PRELOAD, 'perfbot', tools, folder, ...command],
      env,
    }),
    async read(launch) {
      if (hasPerf) await launch.run("Reading perf's samples", ['sh', '-c', LIST_STACKS, 'perfbot', launch.folder]);
      const stacks = await launch.readFirst('stacks');
      if (!stacks) throw new StepError('A program that is linked statically can be profiled only with perf.');
      const samples = await nameFrames(stacks.toString(), launch.run);
      return samples.map(({ atNs, frames }) => ({ atNs, frames: userFrames(frames) })).filter((one) => one.frames[0]);
    },
  };
}

async function nameFrames(text: string, run: SampledLaunch['run']): Promise<{ atNs: number; frames: NativeFrame[] }[]> {
  const samples: { atNs: number; places: { path: string; offset: number }[] }[] = [];
  const offsets = new Map<string, Set<number>>();
  for (const line of text.split('\n')) {
    const [, seconds] = HEADING.exec(line) ?? [];
    if (seconds) samples.push({ atNs: Number(seconds) * 1e9, places: [] });
    const [, hex = '', path] = FRAME.exec(line) ?? [];
    // Where unwinding went astray, it ends in addresses that belong to nothing.
    if (path === undefined || path === '[unknown]') continue;
    const offset = Number.parseInt(hex, 16);
    samples.at(-1)?.places.unshift({ path, offset });
    offsets.set(path, (offsets.get(path) ?? new Set<number>()).add(offset));
  }
  const symbols = new Map<string, Map<number, NativeFrame[]>>();
  for (const [path, ofFile] of offsets) symbols.set(path, await readSymbols(path, [...ofFile], run));
  return samples.map(({ atNs, places }) => ({
    atNs,
    frames: places
      .flatMap(({ path, offset }) => symbols.get(path)?.get(offset) ?? [])
      // A run of frames that have no names says no more than one does.
      .filter(({ name }, index, all) => !name.startsWith('[') || all[index - 1]?.name !== name),
  }));
}
