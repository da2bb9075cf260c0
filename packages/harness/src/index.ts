export { runConfiguredBuild } from './configured-build.js';
export { matchesGlob } from './glob.js';
export type {
  Benchmark,
  BenchmarkFile,
  BuildResult,
  BuildWorkbench,
  Catalogue,
  Harness,
  Program,
  Task,
  Workbench,
} from './harness.js';
export { type Answer, type AnswerOf, answerSchema, type Counts, type LaunchRequest } from './protocol.js';
export { checkRuntimeKind, findRuntime } from './runtime.js';
export { StepError } from './step-error.js';
export {
  firstVersion,
  type Installation,
  inRange,
  MAX_VERSION_LENGTH,
  type Pin,
  type Tool,
  under,
  versionPin,
} from './tool.js';
