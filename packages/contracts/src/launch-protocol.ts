// What a runner speaks. It reads one JSON request a line on descriptor 3, and answers each with one line on descriptor 4:
//
//                loaded
//   select   →   selected
//   slice    →   timed       many times
//   finish   →   finished    and it exits
//
// That, `call`, and the fields that aren't optional are all that a runner needs. Any answer may be `failed` instead,
// after which it exits. Between requests it blocks in the read, and it never prints to these descriptors otherwise.
// On Windows, one named pipe stands for both. PERFBOT_CHANNEL has its path.
//
// The two launches of a pair get one PERFBOT_SEED, and each pair another. It is for what a runtime would leave to chance.
//
// A runner reports what it reads, and `timing` works out what that means. Its own work must not disturb the benchmark:
// it should make little garbage, and give the runtime nothing to compile on another thread.
import { z } from 'zod';

export type LaunchRequest =
  /** Runs the benchmark's set-up. A launch serves one benchmark. */
  | { type: 'select'; name: string }
  /** In place of `select`, in a launch that is not timed: sets up, makes the first few calls, cleans up and exits. */
  | { type: 'call'; name: string }
  /** Calls the benchmark `count` times, or an empty function of the same shape. `readsAll` asks for the costly readings. */
  | { type: 'slice'; count: number; empty: boolean; readsAll: boolean }
  /** In place of slices, where the listing names an `ownEngine`: lets that engine run its next iteration. */
  | { type: 'step' }
  /**
   * Only for a profile: meters the timed stretches of the slices that follow, for this purpose at least. With
   * `switchesPerf`, each stretch begins and ends with a command to perf on descriptor 5, which answers on descriptor 6.
   */
  | { type: 'start-profile'; purpose: 'counters' | 'allocations' | 'stacks'; switchesPerf: boolean }
  | { type: 'stop-profile' }
  /** Cleans up and exits. `inspect` asks for the checks that are too slow for every launch. */
  | { type: 'finish'; inspect: boolean };

export type RequestOf<Type extends LaunchRequest['type']> = Extract<LaunchRequest, { type: Type }>;

const nanoseconds = z.number().nonnegative();
const count = z.number().nonnegative().optional();

/** Totals over `operations`, of whatever the user asked to have counted. */
const countsSchema = z.object({
  operations: z.number().positive(),
  allocated: count,
  allocations: count,
  gen0: count,
  gen1: count,
  gen2: count,
  exceptions: count,
  workItems: count,
  contentions: count,
});
export type Counts = z.infer<typeof countsSchema>;

/** Linux's counters at one moment. Read the costly ones furthest from the calls. */
const readingSchema = z.object({
  /** CPU time of the process, and of the calling thread. */
  cpuNs: nanoseconds,
  runNs: nanoseconds,
  /** How long the calling thread has waited for a core: the second number in its `schedstat`. */
  waitNs: nanoseconds,
  /** The process's voluntary context switches. */
  sleeps: z.number().nonnegative(),
  /** Costly: the sum of the other threads' `waitNs`, and the minor page faults of the child processes that have ended. */
  othersWaitNs: count,
  childFaults: count,
});
export type Reading = z.infer<typeof readingSchema>;

const readingsSchema = z.object({
  /** Just before the clock starts, and just after it stops. */
  start: readingSchema,
  end: readingSchema,
  /** Where untimed work, such as making inputs, comes before the calls. */
  beforeSetUp: readingSchema.optional(),
  /** Set-ups and clean-ups divide the slice into timed stretches, so `start`, `end` and `wallNs` are sums over those. */
  areSums: z.boolean().optional(),
  /** Costly, and read last: the calling thread's `children` file is not empty. */
  hasRunningChild: z.boolean().optional(),
});
export type Readings = z.infer<typeof readingsSchema>;

export const answerSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('loaded'),
    benchmarks: z.array(
      z.object({
        name: z.string(),
        /**
         * What bears on its time and is written outside the benchmark's files, so that the sides may differ in it. Its
         * launches get those of all sides in PERFBOT_SETTINGS, as a JSON list with the head's last, and agree on one.
         */
        settings: z.record(z.string(), z.unknown()).optional(),
      }),
    ),
    /** The names of those that the file declares and switches off. */
    skipped: z.array(z.string()).optional(),
    /** What went wrong in a file that still loaded, and may have cut the list short. */
    faults: z.array(z.string()).optional(),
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
    /** How many values it leaves out for their type. Where the sides differ in that, a type has changed, and nothing is compared. */
    undescribed: count,
    /** A variable that the calls sort, drain or rewrite, so that later calls get other input than the first. */
    usedUp: z.string().nullable(),
  }),
  z.object({
    type: z.literal('timed'),
    operations: z.number().positive(),
    /** Where one call stands for several operations. */
    operationsPerCall: z.number().positive().optional(),
    counts: countsSchema.optional(),
    /** Figures of the benchmark's own, as its harness would print them for these calls. A name may be a unit, as `hits/op`. */
    metrics: z
      .array(z.object({ name: z.string().min(1).max(64), value: z.number() }))
      .max(32)
      .optional(),
    wallNs: nanoseconds,
    /** Untimed work that every slice pays for once, however few its calls. Slices are made longer for it. */
    setUpNs: nanoseconds.optional(),
    /** The runtime has more to compile before the benchmark is at its final speed. */
    compiling: z.boolean().optional(),
    /** Without them the slice goes by the wall clock. A runner that the costly ones don't disturb may always send those. */
    readings: readingsSchema.optional(),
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
  z.object({ type: z.literal('profiling') }),
  z.object({
    type: z.literal('profiled'),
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
    /** The benchmark has switched itself off, where listing could not show that. The message is its reason. */
    isSkipped: z.boolean().optional(),
  }),
]);

export type Answer = z.infer<typeof answerSchema>;
export type AnswerOf<Type extends Answer['type']> = Extract<Answer, { type: Type }>;
