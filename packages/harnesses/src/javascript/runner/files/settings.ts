export type Dialect = 'perfbot' | 'vitest' | 'mitata' | 'script';

/** For a script that runs itself, with benchmark.js or tinybench. */
export interface ScriptSettings {
  /** Node can run it as it is, so only a placeholder was compiled. */
  isNative: boolean;
  /** It may reach the library by `import`, and not only by `require`. */
  hasImports: boolean;
  mayOverrideDurations: boolean;
  /** This launch runs it to its end for the names. Any other runs it only once a benchmark is selected. */
  isListing?: boolean;
}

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
  script?: ScriptSettings;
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
