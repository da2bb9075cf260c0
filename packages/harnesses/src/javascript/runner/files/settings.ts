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
  vitest?: VitestSettings;
}

/** What vitest would set up for the file. */
export interface VitestSettings {
  /** Where vitest is, relative to the root of the checkout. */
  installed?: string;
  /** The code needs the real `expect`, `vi` or the like. */
  usesWorker?: boolean;
  /** Run every test, to find its benchmarks. Other launches run only the test that they need. */
  isListing?: boolean;
  /** A script's variables yield to the user's, and the configuration's do not. */
  scriptEnv?: Record<string, string>;
  env?: Record<string, unknown>;
  /** vitest makes globals of them. The script has those whose values are code. */
  defines?: Record<string, unknown>;
  definingScript?: string;
  provided?: Record<string, unknown>;
  fakeTimers?: object;
  dom?: { name: string; options: object };
}

/** Null where any launch lists the benchmarks. */
export function forListing(settings: FileSettings): FileSettings | null {
  const { script, vitest } = settings;
  if (script) return { ...settings, script: { ...script, isListing: true } };
  return vitest ? { ...settings, vitest: { ...vitest, isListing: true } } : null;
}

export interface FileToList {
  compiledFile: string;
  settings: FileSettings;
}

/** What a launch would answer. */
export interface Listed {
  names: string[];
  skipped: string[];
  faults: string[];
  runtime: string[];
  warnings: string[];
}

export interface DryRun {
  /** Of the benchmarks of every `run`. */
  names: string[];
  /** Why it didn't come to its end. */
  faults: string[];
}

/** The global through which compiled code reaches the harness. */
export const BRIDGE = '__perfbot';

/** The exports of vitest that only the real one can give. */
export const VITEST_WORKER_NAMES = ['vi', 'vitest', 'expect', 'assert', 'should', 'chai', 'inject', 'createExpect'];
