export { startEmbeddedQueue } from './embedded-queue.js';
export type { JobQueue, Listener } from './job-queue.js';
export { parseTarget } from './parse-target.js';
export * from './protocol.js';
export { connectRedisQueue, readEvictionPolicy } from './redis-queue.js';
