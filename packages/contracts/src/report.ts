import { z } from 'zod';
import { profileSchema } from './profile.js';

export const verdictSchema = z.enum([
  'better',
  'worse',
  'same',
  'inconclusive',
  'added',
  'removed',
  'skipped',
  'failed',
]);
export type Verdict = z.infer<typeof verdictSchema>;

export const sideSchema = z.object({
  commit: z.string(),
  /** What a reader calls it: `main`, `PR`, or a short commit id. */
  label: z.string(),
  /** The commit was made of a local repository's uncommitted files, and exists nowhere. */
  isWorkTree: z.boolean().optional(),
});
export type Side = z.infer<typeof sideSchema>;

export const failureSchema = z.object({
  step: z.enum(['prepare', 'fetch', 'build', 'compile', 'load', 'measure']),
  /** The sides on which it failed. Empty when no side is at fault. */
  sides: z.array(sideSchema),
  cause: z.enum(['error', 'time', 'memory']),
  /**
   * Set where the code under test is not at fault: the machine broke the step, the side lacks something that the
   * benchmarks use, the filters chose nothing, or the user stopped a local run.
   */
  code: z.enum(['machine', 'missing-api', 'no-match', 'stopped']).optional(),
  /** One plain sentence. It may hold users' text. */
  message: z.string(),
  /** The lines of output that matter, or nothing. */
  excerpt: z.string(),
});
export type Failure = z.infer<typeof failureSchema>;

export const resultSchema = z.object({
  name: z.string(),
  /** Such as `time` (ns), `allocated` (B), `gen0` (collections in 1,000 operations), or a suite's own. */
  metric: z.string(),
  unit: z.string(),
  /** Which way is better. */
  direction: z.enum(['smaller', 'bigger']),
  /** The least change that counts, as a share, where it is not the report's `changeBound`. */
  threshold: z.number().nullable(),
  base: z.number().nullable(),
  head: z.number().nullable(),
  /** Head over base. */
  ratio: z.number().nullable(),
  interval: z.tuple([z.number(), z.number()]).nullable(),
  /** The least change, as a share, that an interval of this width would have shown. */
  smallestChange: z.number().nullable().default(null),
  /** Head less base, in `unit`. */
  difference: z.number().nullable(),
  verdict: verdictSchema,
  /** The sides' benchmark gave different values, and each side's own launches agreed. */
  outputsDiffer: z.boolean().default(false),
  /** It was measured on the machine's `parallelCores`. */
  isParallel: z.boolean().optional(),
  /** A command whose two sides ran at once, and were stopped in turn. */
  tookTurns: z.boolean().optional(),
  /** Half the width of each side's own interval, from launch to launch, in `unit`. */
  baseError: z.number().nullable(),
  headError: z.number().nullable(),
  pairs: z.number().int(),
  /** Plain sentences that name the remedy. */
  warnings: z.array(z.string()),
  failure: failureSchema.nullable(),
});
export type Result = z.infer<typeof resultSchema>;

/** How the head's copy of a named log differs from the base's, in lines. */
export const logDiffSchema = z.object({
  name: z.string(),
  added: z.number().int(),
  removed: z.number().int(),
  unchanged: z.number().int(),
  /** The diff's path in the zip. */
  file: z.string(),
});
export type LogDiff = z.infer<typeof logDiffSchema>;

export const comparisonSchema = z.object({
  /** Null when one commit was measured alone. Its rows are then `added`. */
  base: sideSchema.nullable(),
  head: sideSchema,
  results: z.array(resultSchema),
  logs: z.array(logDiffSchema),
  /** Only where a profile was asked for. */
  profiles: z.array(profileSchema).optional(),
});
export type Comparison = z.infer<typeof comparisonSchema>;

export const machineSchema = z.object({
  architecture: z.string(),
  cpu: z.string(),
  logicalCores: z.number().int(),
  physicalCores: z.number().int(),
  memoryBytes: z.number(),
  kernel: z.string(),
  /** The system that the benchmarks saw: the image's, in a container. */
  system: z.string(),
  sandbox: z.enum(['docker', 'process']),
  image: z.string().nullable(),
  /** Changes when the image's content does. */
  imageId: z.string().optional(),
  /** Set where `architecture` is the image's, and not that of `cpu`. */
  isEmulated: z.boolean().optional(),
  /** Empty where the system can't pin. */
  pinnedCores: z.array(z.number().int()),
  /** The larger set for benchmarks that may run threads side by side. It is there only if one got it. */
  parallelCores: z.array(z.number().int()).optional(),
});
export type Machine = z.infer<typeof machineSchema>;

export const reportSchema = z.object({
  schemaVersion: z.literal(1),
  startedAt: z.string(),
  seconds: z.number(),
  /** Null for a snippet. */
  suite: z
    .object({
      name: z.string(),
      params: z.record(z.string(), z.string()),
      source: z.object({ repository: z.string(), commit: z.string() }).nullable(),
      /** Benchmark files that differ between the commits, of which the last commit's copy ran on every side. */
      sharedFiles: z.array(z.string()),
      /** Those of which a side had to run its own copy, because it can't load the last commit's. */
      unsharedFiles: z.array(z.string()).optional(),
      /** Changes when the last commit's benchmark files do. */
      filesHash: z.string().optional(),
    })
    .nullable(),
  machine: machineSchema,
  /** Lines that name the runtime and its version. */
  runtime: z.array(z.string()),
  rule: z.object({
    /** The least chance that an interval holds, and that no change in the whole report is false. */
    confidence: z.number(),
    /** `better` and `worse` need an interval wholly beyond this share, such as 0.01. */
    changeBound: z.number(),
    /** `same` needs an interval wholly within this share. */
    sameBound: z.number(),
  }),
  /** Each later commit against the first. A comparison that a failure prevented has no results. */
  comparisons: z.array(comparisonSchema),
  /** Failures that belong to no one benchmark. */
  failures: z.array(failureSchema),
  warnings: z.array(z.string()),
});
export type Report = z.infer<typeof reportSchema>;

export type Rule = Report['rule'];

export type Role = 'base' | 'head';
