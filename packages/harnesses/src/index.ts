export { CodeMap } from './shared/code-map.js';
export { TIMER_FILES } from './commands/harness.js';
export { googleBenchmarkSuites } from './cpp/discovery.js';
export { findDotnetProjects } from './csharp/discovery/find-projects.js';
export { frameOfPerfMap } from './csharp/profiling/frames.js';
export { literalGlob } from './shared/literal-glob.js';
export type { RepositoryFiles } from './shared/repository-files.js';
export { folderOf, isOwnCode } from './shared/repository-files.js';
export { goSuites } from './go/discovery.js';
export type {
  BenchmarkFile,
  BenchmarkList,
  BuildResult,
  BuildSandbox,
  Harness,
  ListedBenchmark,
  Runner,
  SlicingHarness,
  StackSampler,
  WarmUp,
} from './harness.js';
export { jmhSuites } from './java/discovery.js';
export { findJavascriptFiles } from './javascript/discovery/find-files.js';
export type { FoundSuite } from './language.js';
export { commandHarness, LANGUAGES, OUTPUT_SIGNS, SLICING_HARNESSES } from './list.js';
export { pytestSuites } from './python/discovery.js';
export { criterionSuites } from './rust/discovery.js';
export { readText, shell } from './shared/shell.js';
export type { Task } from './task.js';
export type { Installation, Pin, Tool } from './toolchain.js';
export { versionPin } from './toolchain.js';
