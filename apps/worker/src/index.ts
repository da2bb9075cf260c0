export type { WorkerSettings } from './settings.js';
export { startWorker, type Worker, WorkerStartError } from './start-worker.js';
