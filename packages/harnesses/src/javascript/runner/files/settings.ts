export type Dialect = 'perfbot' | 'vitest' | 'mitata';

/** What a launch needs to know about its file. */
export interface FileSettings {
  /** This and `folder` are relative to the root of the checkout. */
  path: string;
  /** The working directory. */
  folder: string;
  dialect: Dialect;
  /** How mitata's `run` is called: never, once, or perhaps again with more benchmarks. */
  runs: 'never' | 'once' | 'unknown';
  warnings: string[];
  /** Go past every `run`, write the `DryRun` to this file, and exit. */
  dryRunTo?: string;
  /** A file with the `DryRun`. */
  dryRunFile?: string;
}

export interface DryRun {
  /** Of the benchmarks of every `run`. */
  names: string[];
  hasFailed: boolean;
}

/** The global through which compiled code reaches the harness. */
export const BRIDGE = '__perfbot';

/** The exports of vitest that work only inside its own worker. */
export const VITEST_WORKER_NAMES = [
  'vi',
  'vitest',
  'expect',
  'assert',
  'should',
  'chai',
  'inject',
  'createExpect',
  'aroundAll',
];
