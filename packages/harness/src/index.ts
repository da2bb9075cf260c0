export { runConfiguredBuild } from './configured-build.js';
export type { Harness, Program, Task, Workbench } from './harness.js';
export { type Answer, type AnswerOf, answerSchema, type LaunchRequest } from './protocol.js';
export { StepError } from './step-error.js';
