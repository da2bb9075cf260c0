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
  vitest?: VitestSettings;
}

/** What vitest would set up for the file. */
export interface VitestSettings {
  /** Where vitest is, relative to the root of the checkout. */
  installed?: string;
  /** The code needs the real `expect`, `vi` or the like. */
  usesWorker?: boolean;
  env: Record<string, unknown>;
  /** vitest makes globals of them. The script has those whose values are code. */
  defines?: Record<string, unknown>;
  definingScript?: string;
  provided?: Record<string, unknown>;
  fakeTimers?: object;
  dom?: { name: string; options: object };
}

/** The launch that lists a vitest 5 file notes here which test has which benchmark. */
export const testsFileOf = (compiledFile: string): string => `${compiledFile}.tests.json`;

export interface FileToList {
  compiledFile: string;
  settings: FileSettings;
}

/** What a launch would answer. */
export interface Listed {
  names: string[];
  skipped: string[];
  runtime: string[];
  warnings: string[];
}

export interface DryRun {
  /** Of the benchmarks of every `run`. */
  names: string[];
  hasFailed: boolean;
}

/** The global through which compiled code reaches the harness. */
export const BRIDGE = '__perfbot';

/** The exports of vitest that only the real one can give. */
export const VITEST_WORKER_NAMES = ['vi', 'vitest', 'expect', 'assert', 'should', 'chai', 'inject', 'createExpect'];
