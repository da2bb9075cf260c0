export type { GitSource, Job, Pipeline, Progress } from './contract.js';
export { freeBytes } from './disk-guard.js';
export { createPipeline, MachineFault } from './pipeline.js';
export { FENCED, PIPELINE_DEFAULTS, type PipelineSettings } from './settings.js';
export { imageOf } from './task.js';
export type { AppliedLimits } from './try-image.js';
