export { javascriptHarness } from './javascript-harness.js';
