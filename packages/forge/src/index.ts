export type * from './events.js';
export type * from './forge.js';
export { ForgeError } from './forge-error.js';
export { forEachInTurns } from './in-turns.js';
export { FORGES, kindOf, linksOf } from './list.js';
export * from './model.js';
export type * from './repository-access.js';
export * from './repository-name.js';
