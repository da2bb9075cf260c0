export { type AppliedLimits, readLimits } from './applied-limits.js';
export { allowedCores, moveTo, parseCoreList } from './cores.js';
export { Deadline } from './deadline.js';
export { type DiskLimits, freeBytes, guardDisk, mebibytes } from './disk-guard.js';
export { createDockerBackend } from './docker-backend.js';
export { engineAnswers } from './engine.js';
export { lackOfLimitsAt } from './engine-traits.js';
export { excerptOf } from './excerpt.js';
export type { OutputSigns } from './exit-errors.js';
export { type HostEnvironment, networkVariables } from './host-environment.js';
export { installTools } from './install-tools.js';
export { JobSandbox, plainImage, type SandboxEnvironment, type SandboxLimits } from './job-sandbox.js';
export { JobSandboxes } from './job-sandboxes.js';
export { Output } from './output.js';
export { createProcessBackend } from './process-backend.js';
export { PulledImages } from './pulled-images.js';
export {
  type Child,
  type Exit,
  type Image,
  PERF_CAPABILITIES,
  type PerfCapability,
  type Program,
  type Sandbox,
  type SandboxBackend,
  type StepSandbox,
} from './sandbox.js';
export { SandboxFiles } from './sandbox-files.js';
export { type PhysicalCore, readTopology } from './topology.js';
export { bytesOfTree, copyTree, nameFor, removeOlder, removeTree } from './trees.js';
export { tryAgain } from './try-again.js';
