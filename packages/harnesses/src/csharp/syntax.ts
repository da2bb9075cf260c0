import { anyOf, optionsOf, type Syntax } from '../syntax.js';

/** Those of 0.15.8, less `--filter` and `--envVars`, which perfbot applies to every language, and `-h`, which is help. */
const options = optionsOf('BenchmarkDotNet', [
  ['nothing', 'memory/m threading/t exceptions disasm/d disasmDiff inProcess/i allStats join keepFiles noOverwrite'],
  ['nothing', 'runOncePerIteration info apples logBuildOutput generateBinLog stopOnFirstError disableLogFile'],
  ['nothing', 'memoryRandomization noForcedGCs noOverheadEvaluation resume'],
  ['integer', 'launchCount warmupCount minWarmupCount maxWarmupCount iterationTime iterationCount'],
  ['integer', 'minIterationCount maxIterationCount invocationCount unrollFactor'],
  ['integer', 'affinity disasmDepth buildTimeout maxWidth'],
  ['path', 'artifacts/a cli packages coreRun monoPath ilcPackages'],
  ['path', 'wasmEngine wasmDataDir customRuntimePack AOTCompilerPath'],
  ['one', 'job/j', 'Short Dry Medium Long VeryLong Default'],
  ['one', 'profiler/p', 'EP ETW CV NativeMemory'],
  ['one', 'outliers', 'DontRemove RemoveUpper RemoveLower RemoveAll'],
  ['one', 'strategy', 'Throughput ColdStart Monitoring'],
  ['one', 'list', 'Flat Tree Disabled'],
  ['one', 'wakeLock', 'None System Display'],
  ['one', 'platform clrVersion ilCompilerVersion statisticalTest wasmArgs AOTCompilerMode'],
  ['many', 'runtimes/r exporters/e hide allCategories anyCategories attribute counters disasmFilter'],
]);

const tags = ['cs', 'csharp', 'c#', 'c-sharp', 'csx', 'dotnet'];

export const syntax: Syntax = {
  name: 'C#',
  benchmarkSign:
    /(?:^|[{};\]] ?)\[(?:[\w.]{1,60}, ?){0,5}(?:[\w.]{1,60}\.)?Benchmark ?[\](,]|\bBenchmark(?:Runner|Switcher)\.[A-Z]/m,
  codeSign: anyOf(
    /^(?:global )?using (?:static )?[A-Z][\w.]*(?: = [^;\n]+)?;/,
    /^namespace [A-Z][\w.]*;/,
    /^(?:public|internal|private|static|sealed) (?:[a-z]+ ){0,3}(?:class|struct|record) [A-Z]/,
    /^(?:(?:public|internal|private|static) ){1,2}(?:readonly |async )?(?:void|int|long|bool|string|double|byte|Task)\S{0,30} \w+/,
    /^(?:foreach ?\(|for ?\(int |Console\.Write)/,
  ),
  // F# is one letter away.
  snippets: [{ id: 'csharp', name: 'C#', tags, lookalikes: /^f/i, extensions: ['.cs'] }],
  options,
};
