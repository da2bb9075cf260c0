// The part of this package that also runs in a browser, so that a page words a result as its comment does.
export { capitalize, formatCount, listOf, plural } from './english.js';
export { environmentFacts, legend } from './environment.js';
export { failureTitle, groupFailures } from './failure-text.js';
export { amountFormatter, formatAmount, scaleFor } from './format-amount.js';
export { formatDuration } from './format-duration.js';
export { headline, leadingVerdict, tally } from './headline.js';
export { counterCells, functionCells, profilesOf, whyNoFunctions } from './profile-tables.js';
export type { Quoting } from './quoting.js';
export { isAlone, type Row, rankRows } from './rows.js';
export { logSentences } from './suite-facts.js';
export { type CellStyle, ratioCell } from './table.js';
export { metricLabel, rowWords, toneOf, verdictWords } from './verdict-words.js';
export { visibleBlock, visibleLine, visibleSentence } from './visible-text.js';
