export type { GitSource, Job, Pipeline, Progress } from './contract.js';
export { createPipeline } from './pipeline.js';
export { PIPELINE_DEFAULTS, type PipelineSettings } from './settings.js';
export { imageOf } from './task.js';
