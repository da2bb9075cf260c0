// An entry of its own, for other readers of numbers and units: it loads no harness's format.
export { inCommonUnit, isKnownUnit } from './common-unit.js';
export { readings } from './decimal-notation.js';
export { excerpt, FormatError } from './format-error.js';
export { directionOf, inNanoseconds, metricOf } from './units.js';
