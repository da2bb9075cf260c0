export { FormatError } from './format-error.js';
export { FORMAT_NAMES } from './formats.js';
export { LIMITS } from './limits.js';
export { type ReadOptions, readResults } from './read-results.js';
export type { Direction, Reading, Row } from './reading.js';
