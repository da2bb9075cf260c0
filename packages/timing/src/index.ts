export type { BuiltSide, ComparedSide } from './built-side.js';
export { CommandLauncher } from './commands/command-launcher.js';
export { measureCommand } from './commands/measure-command.js';
export {
  type CommandVariant,
  chosenVariants,
  isAllExact,
  metricsOf,
} from './commands/variants.js';
export { type MeasuringCores, takeMeasuringCores } from './cores/measuring-cores.js';
export { SandboxesByCore } from './cores/spare-cores.js';
export { errorRateOfTrial, type Method, MustRunAlone } from './method.js';
export { type Endpoint, endpointsOf } from './services/endpoint.js';
export { GENERATOR_FILES } from './services/generator.js';
export { measureService } from './services/measure-service.js';
export { findPace, type Pace, scheduleOf } from './services/pace.js';
export type { Load } from './services/protocol.js';
export { Server } from './services/server.js';
export { unpairedDuplicates } from './slices/duplicate-names.js';
export { chooseBenchmarks, listBenchmarks } from './slices/list-benchmarks.js';
export { measureBenchmark, type SlicedSide } from './slices/measure-benchmark.js';
export { runOwnEngine } from './slices/own-engine.js';
export * from './slices/side-launch.js';
export { SLICE_NS, type Slice } from './slices/slice.js';
export { warmUp } from './slices/warm-up.js';
export { asSkipped, emptyTrialResult, failedResult, type TrialResult } from './trial-result.js';
