export type HarnessOption = { spelling: string } & (
  | { takes: 'nothing' | 'path' | 'integer' }
  | { takes: 'one' | 'many'; choices: string[] }
);

const named = (takes: 'nothing' | 'path' | 'integer', names: string): HarnessOption[] =>
  names.split(' ').map((name) => ({ spelling: `--${name}`, takes }));

/** With no choices, any value will do. */
const valued = (takes: 'one' | 'many', names: string, choices = ''): HarnessOption[] =>
  names.split(' ').map((name) => ({ spelling: `--${name}`, takes, choices: choices.split(' ').filter(Boolean) }));

export const PROFILERS = ['EP', 'ETW', 'CV', 'NativeMemory'];

/** BenchmarkDotNet 0.15.8's options, less `--filter` and `--envVars`, which perfbot applies to every language. */
export const HARNESS_OPTIONS: readonly HarnessOption[] = [
  ...named('nothing', 'memory threading exceptions disasm disasmDiff inProcess allStats join keepFiles noOverwrite'),
  ...named('nothing', 'runOncePerIteration info apples logBuildOutput generateBinLog stopOnFirstError disableLogFile'),
  ...named('nothing', 'memoryRandomization noForcedGCs noOverheadEvaluation resume'),
  ...named('integer', 'launchCount warmupCount minWarmupCount maxWarmupCount iterationTime iterationCount'),
  ...named('integer', 'minIterationCount maxIterationCount invocationCount unrollFactor'),
  ...named('integer', 'affinity disasmDepth buildTimeout maxWidth'),
  ...named('path', 'artifacts cli packages coreRun monoPath ilcPackages'),
  ...named('path', 'wasmEngine wasmDataDir customRuntimePack AOTCompilerPath'),
  ...valued('one', 'job', 'Short Dry Medium Long VeryLong Default'),
  ...valued('one', 'profiler', PROFILERS.join(' ')),
  ...valued('one', 'outliers', 'DontRemove RemoveUpper RemoveLower RemoveAll'),
  ...valued('one', 'strategy', 'Throughput ColdStart Monitoring'),
  ...valued('one', 'list', 'Flat Tree Disabled'),
  ...valued('one', 'wakeLock', 'None System Display'),
  ...valued('one', 'platform clrVersion ilCompilerVersion statisticalTest wasmArgs AOTCompilerMode'),
  ...valued('many', 'runtimes exporters hide allCategories anyCategories attribute counters disasmFilter'),
];

/** `-f` is perfbot's `--filter`, and `-h` asks for help instead of hiding columns. */
const SHORT_FORMS = new Map([
  ['a', 'artifacts'],
  ['d', 'disasm'],
  ['e', 'exporters'],
  ['i', 'inprocess'],
  ['j', 'job'],
  ['m', 'memory'],
  ['p', 'profiler'],
  ['r', 'runtimes'],
  ['t', 'threading'],
]);

const BY_NAME = new Map(HARNESS_OPTIONS.map((option) => [option.spelling.slice(2).toLowerCase(), option]));

/** By its long or short name, in lower case and without dashes. */
export function findHarnessOption(name: string): HarnessOption | undefined {
  return BY_NAME.get(SHORT_FORMS.get(name) ?? name);
}
