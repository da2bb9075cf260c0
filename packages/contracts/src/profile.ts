import { z } from 'zod';

/** A function's own time for one operation, in nanoseconds. A side that wasn't profiled has null. */
export const functionTimeSchema = z.object({
  name: z.string(),
  /** Its source file, assembly or binary. It may be empty. */
  file: z.string(),
  base: z.number().nullable(),
  head: z.number().nullable(),
  /** Head less base. */
  difference: z.number().nullable(),
});
export type FunctionTime = z.infer<typeof functionTimeSchema>;

/** A count for one operation. It is the median of a few launches. */
export const counterSchema = z.object({
  /** An event of perf's, such as `instructions`, or the runtime's `allocated`, `collections` and `gc-time`. */
  name: z.string(),
  /** `ns`, `B`, or empty for a plain count. */
  unit: z.string(),
  base: z.number().nullable(),
  head: z.number().nullable(),
  /** The sides differ by more than their launches do. */
  isChange: z.boolean().default(false),
});
export type Counter = z.infer<typeof counterSchema>;

const pathInZip = z.string().nullable();

/** What the profiling pass found for one benchmark. */
export const profileSchema = z.object({
  /** As its results have it. */
  name: z.string(),
  /** Null where no stacks were sampled. A note says why. */
  profiler: z.string().nullable(),
  /** Those that changed by more than noise, the largest change first. With one side alone, those that take longest. */
  functions: z.array(functionTimeSchema),
  counters: z.array(counterSchema),
  /** Flame graphs, each one HTML file that needs nothing else. */
  graphs: z.object({ base: pathInZip, head: pathInZip, differential: pathInZip }),
  /** The sampled stacks, in speedscope's format. */
  raw: z.object({ base: pathInZip, head: pathInZip }),
  /** Plain sentences on what is missing, with the remedy. */
  notes: z.array(z.string()),
});
export type Profile = z.infer<typeof profileSchema>;
