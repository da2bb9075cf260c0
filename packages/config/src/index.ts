export { type Benchmark, COMMAND_METRICS, type LogSpec, type Metric, slicingOf, type Variant } from './benchmark.js';
export { chooseSuites, type SuiteChoice, suiteNames } from './choose-suites.js';
export { type Config, configJsonSchema } from './config.js';
export { allowsBranch, type EventFilter, pathFilter } from './event-filter.js';
export { type Discovery, discoverBenchmarks, discoverSuites, suiteOfCommands, withSuites } from './found-suites.js';
export { DEFAULT_HISTORY_THRESHOLD, type IssueSettings } from './history.js';
export { ConfigError, decodeYaml, MAX_CONFIG_BYTES, parseConfig, parseYaml } from './parse-config.js';
export { type Plan, planOf } from './plan.js';
export {
  type Dependency,
  portVariableOf,
  SERVICE_METRICS,
  type Service,
  type ServiceMetric,
  type ServiceRequest,
} from './service.js';
export { type DataSet, languageOf, type Suite } from './suite.js';
export { duration } from './timeout.js';
export { nextScheduled } from './triggers.js';
export * as values from './values.js';
