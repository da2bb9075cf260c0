export { allowedCores, moveTo, parseCoreList } from './cores.js';
export { createDockerSandbox } from './docker-sandbox.js';
export { engineAnswers } from './engine.js';
export { lackOfLimitsAt } from './engine-traits.js';
export { type HostEnvironment, networkVariables } from './host-environment.js';
export { createProcessSandbox } from './process-sandbox.js';
export {
  type Box,
  type BoxSpec,
  type Child,
  type Exit,
  type Folders,
  type Image,
  PERF_CAPABILITIES,
  type PerfCapability,
  type Sandbox,
} from './sandbox.js';
export { type PhysicalCore, readTopology } from './topology.js';
