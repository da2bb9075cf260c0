export type { WorkerSettings } from './settings.js';
export { askForRedis, startWorker, type Worker, WorkerStartError } from './start-worker.js';
