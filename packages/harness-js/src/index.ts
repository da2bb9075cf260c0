export { buildPackages } from './build-packages.js';
export { javascriptHarness } from './javascript-harness.js';
