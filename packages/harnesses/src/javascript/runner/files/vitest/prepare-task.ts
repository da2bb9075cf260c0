// Does what tinybench, which runs vitest's benchmarks, does around one of them.

import type { Benchmark } from '../../registry.js';
import { callSlicer } from '../call-slicer.js';
import type { Listing } from '../listing.js';
import type { Callback } from './tree.js';

type Hooks = Record<string, Callback | undefined>;

/** They steer tinybench's own loop. */
const LOOP_OPTIONS = ['time', 'iterations', 'warmupTime', 'warmupIterations', 'warmup', 'now', 'signal'];

const nothing = (): void => {};

export function warnOfLoop(options: object, listing: Listing): void {
  if (LOOP_OPTIONS.some((key) => key in options))
    listing.warn('sets how long or how often to run. In slices, perfbot decides that.');
}

export const isIgnored = (option: string): boolean =>
  ![...LOOP_OPTIONS, 'setup', 'teardown', 'throws'].includes(option);

export interface Task {
  name: string;
  fn: Callback | undefined;
  /** Of the run, with `setup` and `teardown`. */
  options: object;
  /** Of the benchmark. Up to vitest 4, only `setup` can give any. */
  hooks: object;
}

export async function prepareTask(
  { name, fn = nothing, options, hooks }: Task,
  end: () => unknown,
): Promise<Benchmark> {
  const { setup, teardown } = options as Hooks;
  const task = { name, fn, opts: { ...hooks } as Hooks };
  // Both run once for the warm-up and once for the measuring. That matters only to those that ask which it is.
  if ((setup?.length ?? 0) > 1) {
    await setup?.(task, 'warmup');
    await teardown?.(task, 'warmup');
  }
  await setup?.(task, 'run');
  const hook = (when: string) => (): unknown => task.opts[when]?.call(task, 'run');
  await hook('beforeAll')();
  const call = { fn: task.fn, beforeEach: hook('beforeEach'), afterEach: hook('afterEach') };
  return {
    fn: task.fn,
    params: {},
    // With no state, the function is called with no argument to speak of.
    setup: nothing,
    slicer: task.opts.beforeEach || task.opts.afterEach ? callSlicer(call) : undefined,
    async teardown() {
      await hook('afterAll')();
      await teardown?.(task, 'run');
      await end();
    },
  };
}
