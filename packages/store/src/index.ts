export type { Check, CheckResult } from './checks.js';
export type { CommandRecord } from './commands.js';
export type { Delivery } from './deliveries.js';
export type { Job, JobEnd } from './jobs.js';
export type { CheckMessage, Message, MessageContent, ThreadMessage } from './messages.js';
export type { Asked, ConfigPlace, Origin, PlannedSuite, Run, RunPlan } from './runs.js';
export { openStore, type Store } from './store.js';
export type { Thread } from './threads.js';
export type { Turn, Worker } from './workers.js';
