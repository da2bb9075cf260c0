// A launch reads one JSON request a line on descriptor 3, and answers each with one line on descriptor 4.
// It speaks first, with `Loaded`. Any answer may be a `Failed` instead, after which it exits.
import { z } from 'zod';

export type LaunchRequest =
  /** Runs the benchmark's set-up. A launch serves one benchmark. */
  | { type: 'select'; name: string; isProfiled?: boolean }
  /** In place of `select`, in a launch that is not timed: sets up, makes the first few calls, cleans up and exits. */
  | { type: 'call'; name: string }
  /** Calls the benchmark `count` times, or an empty function of the same shape. */
  | { type: 'slice'; count: number; empty: boolean }
  /** In place of slices: lets the harness's own engine run its next iteration. */
  | { type: 'step' }
  /**
   * Only in a profiling pass: keeps account of the timed stretches of the slices that follow. A runner may serve more
   * purposes than the one that is asked. With `switchesPerf`, each stretch begins and ends with a command to perf on
   * descriptor 5, which answers on descriptor 6.
   */
  | { type: 'watch'; purpose: 'counters' | 'allocations' | 'stacks'; switchesPerf: boolean }
  | { type: 'unwatch' }
  /** Cleans up and exits. `inspect` asks for the checks that are too slow for every launch. */
  | { type: 'finish'; inspect: boolean };

const nanoseconds = z.number().nonnegative();
const count = z.number().nonnegative().optional();

/** Totals over `operations`, of whatever the user asked to have counted. */
const countsSchema = z.object({
  operations: z.number().positive(),
  allocated: count,
  gen0: count,
  gen1: count,
  gen2: count,
  exceptions: count,
  workItems: count,
  contentions: count,
});
export type Counts = z.infer<typeof countsSchema>;

export const answerSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('loaded'),
    benchmarks: z.array(z.object({ name: z.string() })),
    /** The names of those that the file declares and switches off. */
    skipped: z.array(z.string()).default([]),
    runtime: z.array(z.string()),
  }),
  z.object({
    type: z.literal('selected'),
    /** CPU time of loading the benchmark's code and of its set-up. */
    loadNs: nanoseconds.optional(),
  }),
  z.object({
    type: z.literal('called'),
    /**
     * What each call gave, as text that is equal for equal values, or null for nothing. Calls go on, for a moment,
     * while all but the first give one value.
     */
    outputs: z.array(z.string().nullable()).min(1),
    /** A variable that the calls sort, drain or rewrite, so that later calls get other input than the first. */
    usedUp: z.string().nullable(),
  }),
  z.object({
    type: z.literal('timed'),
    operations: z.number().positive(),
    /** Where one call stands for several operations. */
    operationsPerCall: z.number().positive().optional(),
    counts: countsSchema.optional(),
    wallNs: nanoseconds,
    /** The runtime has more to compile before the benchmark is at its final speed. */
    compiling: z.boolean(),
    /** Null where the system keeps no such accounts. */
    scheduler: z
      .object({
        /** CPU time of all threads. */
        cpuNs: nanoseconds,
        /** The time that the calling thread ran, and that it waited for a core. */
        runNs: nanoseconds,
        waitNs: nanoseconds,
        othersWaitNs: nanoseconds,
        /** CPU time of the other threads between the last slice and this one. */
        backgroundNs: nanoseconds,
        /** Some thread gave up its core of its own accord. */
        slept: z.boolean(),
        hasChildren: z.boolean(),
      })
      .nullable(),
  }),
  z.object({
    type: z.literal('stepped'),
    /** Null until the engine is done. Its overhead is already out of the times. */
    result: z
      .object({
        iterations: z.array(z.object({ operations: z.number().positive(), wallNs: nanoseconds })).min(1),
        operationsPerCall: z.number().positive(),
        counts: countsSchema.optional(),
      })
      .nullable(),
  }),
  z.object({ type: z.literal('watching') }),
  z.object({
    type: z.literal('watched'),
    /** Each stretch's start and end, in nanoseconds on the monotonic clock. */
    windows: z.array(z.tuple([nanoseconds, nanoseconds])),
    /** Totals over the stretches. What the runtime can't count truly is left out. */
    usage: z.object({
      userNs: count,
      kernelNs: count,
      pageFaults: count,
      contextSwitches: count,
      collections: count,
      collectingNs: count,
      allocated: count,
    }),
    /** From a runtime that samples itself, with the harness's files named `perfbot:caller` or `perfbot:bookkeeping`. */
    cpuProfile: z.unknown().optional(),
    notes: z.array(z.string().max(1000)).max(10),
  }),
  z.object({ type: z.literal('finished'), warnings: z.array(z.string()) }),
  z.object({
    type: z.literal('failed'),
    message: z.string(),
    excerpt: z.string(),
    /** The benchmark's own code asked for a module, an export or a file that this side doesn't have. */
    isMissingApi: z.boolean().optional(),
  }),
]);

export type Answer = z.infer<typeof answerSchema>;
export type AnswerOf<Type extends Answer['type']> = Extract<Answer, { type: Type }>;
