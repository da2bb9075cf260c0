import { frameOf } from '@perfbot/contracts';
import { z } from 'zod';
import type { StackSampler } from '../harness.js';
import { SNIPPET } from './programs.js';

/** A launch is metered for a fraction of a second, or for one long call. */
const MAX_SAMPLES = 100_000;

const stacksSchema = z.array(
  z.object({ frames: z.array(z.tuple([z.string(), z.string()])), count: z.number().int().positive() }),
);

/** The runner samples itself, since perf would see only the interpreter's functions. */
export const timerSampler: StackSampler = {
  name: 'signals',
  metersAllocations: false,
  wrap: (program) => program,
  async read({ profiled }) {
    const parsed = stacksSchema.safeParse(profiled?.cpuProfile);
    if (!parsed.success) throw new Error("The runner's profile is malformed.");
    const share = Math.min(1, MAX_SAMPLES / parsed.data.reduce((total, { count }) => total + count, 0));
    const atNs = profiled?.windows[0]?.[0] ?? 0;
    return parsed.data.flatMap(({ frames, count }) =>
      Array(Math.round(count * share)).fill({
        atNs,
        frames: frames.map(([name, file]) => frameOf(name, file === SNIPPET ? 'snippet.py' : file)),
      }),
    );
  },
};
