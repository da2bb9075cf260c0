import { posix } from 'node:path';
import { type Frame, frameOf, StepError } from '@perfbot/contracts';
import type { StackSampler } from '../harness.js';
import { type PprofSample, readPprof } from './pprof.js';

const FILE = 'cpu.pprof';
const MAX_SAMPLES = 1_000_000;
const SNIPPET = 'perfbot_snippet_test.go';
const CALLER = 'testing.(*B).runN';
const BOOKKEEPING = /^testing\..*([pP]erfbot(?!Run|Refill)|Timer$)|^runtime\/pprof\./;
const COLLECTOR = /^runtime\.(gc(BgMarkWorker|AssistAlloc|Start|Drain|Mark)|bgsweep|bgscavenge|_GC)/;

function framesOf({ functions, labels }: PprofSample): Frame[] {
  const caller = functions.findLastIndex(({ name }) => name === CALLER);
  const below = functions.slice(caller + 1);
  // A goroutine that a set-up starts inherits the label, and may yet do timed work.
  if ((caller >= 0 && labels.includes('perfbot')) || below.some(({ name }) => BOOKKEEPING.test(name))) return [];
  const collector = below.findIndex(({ name }) => COLLECTOR.test(name));
  const frames = (collector < 0 ? below : below.slice(0, collector))
    .filter(({ name }) => !name.startsWith('testing.'))
    // The folders differ between the sides.
    .map(({ name, file }) =>
      frameOf(name.replace(/^[^[(]*\//, ''), posix.basename(file).replace(SNIPPET, 'snippet.go')),
    );
  return collector < 0 ? frames : [...frames, frameOf('(garbage collector)', '')];
}

/** Go's own profiler, with perf or without. Only it names the small functions that the compiler has inlined. */
export const pprofSampler: StackSampler = {
  name: 'pprof',
  metersAllocations: false,
  wrap: ({ command, env }, folder) => ({ command, env: { ...env, PERFBOT_GO_PROFILE: folder + FILE } }),
  async read({ readFirst }) {
    const file = await readFirst(FILE);
    if (!file) throw new StepError('The runtime wrote no profile.');
    const samples = readPprof(file);
    if (samples.reduce((all, { count }) => all + count, 0) > MAX_SAMPLES)
      throw new StepError('The profile has more samples than its launch had time for.');
    return samples.flatMap((sample) => {
      const frames = framesOf(sample);
      return Array.from({ length: frames.length > 0 ? sample.count : 0 }, () => ({ frames, atNs: 0 }));
    });
  },
};
