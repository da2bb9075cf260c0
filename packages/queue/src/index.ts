export { startEmbeddedQueue } from './embedded-queue.js';
export type { JobQueue, Listener } from './job-queue.js';
export { QueueWatch } from './queue-watch.js';
export { reachRedis } from './redis-connection.js';
export { connectRedisQueue, inspectRedis, removeRedisUsers } from './redis-queue.js';
