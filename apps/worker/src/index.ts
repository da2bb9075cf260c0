export type { WorkerSettings } from './settings.js';
export { checkConnection, startWorker, type Worker, WorkerStartError } from './start-worker.js';
