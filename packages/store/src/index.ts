export type { CommandRecord } from './commands.js';
export type { Delivery } from './deliveries.js';
export type { Job, JobEnd } from './jobs.js';
export type { Message, MessageContent } from './messages.js';
export type { Run, RunPlan } from './runs.js';
export { openStore, type Store } from './store.js';
export type { Thread } from './threads.js';
export type { Turn, Worker } from './workers.js';
