export { changedFunctions, longestFunctions, type Uncertainty } from './changes.js';
export { type Count, compareCounts } from './counters.js';
export { differentialGraph, flameGraph } from './flame-graph.js';
export { benchmarkStacks } from './readers/dotnet-frames.js';
export { readEventPipe } from './readers/eventpipe.js';
export { type PerfSample, readPerfScript } from './readers/perf-script.js';
export { readPerfStat } from './readers/perf-stat.js';
export { readV8Profile } from './readers/v8.js';
export {
  type Frame,
  type Recording,
  recordingOf,
  type StackSample,
  scaledTo,
  type Window,
  within,
  withUnseen,
} from './recording.js';
export { speedscopeFile } from './speedscope.js';
