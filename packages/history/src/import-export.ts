// An entry of its own, so that `perfbot detect` does not wait for the JSON readers to load.
export { writeHistoryCsv } from './files/history-csv.js';
export { writeHistoryJson } from './files/history-json.js';
export { type ReadHistoryOptions, readHistory } from './files/read-history.js';
