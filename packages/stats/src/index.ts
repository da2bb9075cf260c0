export { groupBy } from './group-by.js';
export { overheadFor } from './overhead.js';
export { conclude, dueLook, estimate, FEWEST_PAIRS, type Look, nextLookAt, plannedCounts } from './sequential-test.js';
export { criticalT } from './student.js';
export { type Interval, mean, median, sum, variance } from './summary.js';
export {
  type Judgement,
  judgeDifference,
  judgeLogRatio,
  leansToChange,
  PRECISE_RULE,
  type Rule,
  STANDARD_RULE,
  withHalfBound,
} from './verdict.js';
