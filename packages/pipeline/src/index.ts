export { chooseLocalSandbox } from './choose-sandbox.js';
export type { Job, Pipeline, Progress } from './job.js';
export { maskOutcome, maskSecrets } from './mask-secrets.js';
export { createPipeline, MachineFault } from './pipeline.js';
export { findEngine, readPipelineSettings } from './read-settings.js';
export { PIPELINE_DEFAULTS, type PipelineSettings } from './settings.js';
export { defaultImageOf, imageOf } from './steps/prepare-image.js';
