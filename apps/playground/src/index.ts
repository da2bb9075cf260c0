export type * from './contract.js';
export { startPlayground } from './start-playground.js';
