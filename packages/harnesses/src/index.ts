export { CodeMap } from './code-map.js';
export { TIMER_FILES } from './commands/harness.js';
export { googleBenchmarkSuites } from './cpp/suites.js';
export { findDotnetProjects } from './csharp/find-projects.js';
export { frameOfPerfMap } from './csharp/profiling/frames.js';
export { literalGlob } from './discovery/literal-glob.js';
export type { RepositoryFiles } from './discovery/repository-files.js';
export { folderOf, isOwnCode } from './discovery/repository-files.js';
export { goSuites } from './go/suites.js';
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
export { jmhSuites } from './java/suites.js';
export { findJavascriptFiles } from './javascript/discovery/find-files.js';
export type { FoundSuite } from './language.js';
export { commandHarness, LANGUAGES, OUTPUT_SIGNS, SLICING_HARNESSES } from './list.js';
export { pytestSuites } from './python/suites.js';
export { criterionSuites } from './rust/suites.js';
export { readText, shell } from './shell.js';
export type { Task } from './task.js';
export type { Installation, Pin, Tool } from './tool.js';
export { versionPin } from './tool.js';
