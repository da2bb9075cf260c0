export { Deadline, withTimeout } from './deadline.js';
export { type DiskLimits, freeBytes, guardDisk, mebibytes } from './disk-guard.js';
export { createDockerBackend } from './docker-backend.js';
export { engineAnswers } from './engine.js';
export { lackOfLimitsAt } from './engine-traits.js';
export { excerptOf } from './excerpt.js';
export type { OutputSigns } from './exit-errors.js';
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
export { buildLine, capture, inShell, removing, timerCommand, variableIn } from './system/commands.js';
export { lockCores } from './system/core-lock.js';
export { describeSystem } from './system/describe-system.js';
export type { FileChoice } from './system/files.js';
export { filesOf } from './system/files-of.js';
export {
  bareVariables,
  foldersWith,
  type HostEnvironment,
  networkVariables,
  userCacheDir,
  variableOf,
} from './system/host-environment.js';
export { expand } from './system/host-files.js';
export { type AppliedLimits, readLimits } from './system/linux/applied-limits.js';
export { allowedCores, moveTo, parseCoreList } from './system/linux/cores.js';
export { type PhysicalCore, readTopology } from './system/linux/topology.js';
export { executable, nativePath, relativeTo, replaceFolder, withSlashes } from './system/paths.js';
export { CPU_STEP_NS, IS_WINDOWS, SYSTEM, type SystemName } from './system/system.js';
export { adoptLinks, bytesOfTree, copyTree, moveTree, removeTree } from './system/trees.js';
export { nameFor, removeOlder } from './trees.js';
export { tryAgain } from './try-again.js';
