export { conclude, dueLook, estimate, type Look, plannedCounts } from './looks.js';
export { overheadFor } from './overhead.js';
export { criticalT } from './student.js';
export { type Estimate, type Interval, mean, median, sum, variance } from './summary.js';
export { type Judgement, judgeDifference, judgeLogRatio, PRECISE_RULE, type Rule, STANDARD_RULE } from './verdict.js';
