// A launch's part in a profiling pass. A timed launch never loads it.
import type { AnswerOf, LaunchRequest } from '@perfbot/contracts/launch';
import { edges } from '../edges.js';
import type { Benchmark, Slicer } from '../registry.js';
import { createFedSlicer } from './fed-slicer.js';
import { createHeapMeter } from './heap-meter.js';
import type { Meter, Stretch } from './meter.js';
import { createStackMeter } from './stack-meter.js';
import { createUsageMeter } from './usage-meter.js';

export interface Watcher {
  slicerOf(benchmark: Benchmark, state: unknown): Promise<Slicer>;
  start(request: Extract<LaunchRequest, { type: 'watch' }>): Promise<AnswerOf<'watching'>>;
  stop(): Promise<AnswerOf<'watched'>>;
}

export function createWatcher(compiledFile: string, root: string): Watcher {
  let meter: Meter | null = null;
  let stretch: Stretch = { count: 0, isEmpty: false };
  let close: (() => void) | undefined;
  edges.open = () => {
    close = meter?.open(stretch);
  };
  edges.close = () => {
    close?.();
    close = undefined;
  };

  return {
    async slicerOf(benchmark, state) {
      const slice = benchmark.slicer ?? (await createFedSlicer(benchmark, state));
      return (count, isEmpty) => {
        stretch = { count, isEmpty };
        return slice(count, isEmpty);
      };
    },

    async start({ purpose, switchesPerf }) {
      if (purpose === 'stacks') meter = await createStackMeter(compiledFile, root);
      else meter = purpose === 'allocations' ? createHeapMeter() : createUsageMeter(switchesPerf);
      return { type: 'watching' };
    },

    async stop() {
      const found = await meter?.finish();
      meter = null;
      return { type: 'watched', windows: [], usage: {}, notes: [], ...found };
    },
  };
}
