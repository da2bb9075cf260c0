// An entry of its own, for those who write text and shouldn't wait for the rest of the package to load.
export { csvLine, unguardCell } from './csv.js';
export { amountFormatter } from './format-amount.js';
export { shorten, visibleLine } from './visible-text.js';
