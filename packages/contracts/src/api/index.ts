export { fillLink } from '../repository-links.js';
export * from './endpoints.js';
export * from './history.js';
export { describeApi } from './openapi.js';
export * from './paths.js';
export * from './queue.js';
export * from './repositories.js';
export * from './runs.js';
