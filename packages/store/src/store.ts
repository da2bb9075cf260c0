import { Commands } from './commands.js';
import { openDatabase } from './database.js';
import { Deliveries } from './deliveries.js';
import { Jobs } from './jobs.js';
import { Messages } from './messages.js';
import { Runs } from './runs.js';
import { Threads } from './threads.js';
import { Workers } from './workers.js';

export interface Store {
  deliveries: Deliveries;
  threads: Threads;
  commands: Commands;
  runs: Runs;
  jobs: Jobs;
  workers: Workers;
  messages: Messages;
  /** All or nothing. `work` must be synchronous. */
  transaction<T>(work: () => T): T;
  close(): void;
}

/** Creates or upgrades the database. The error for one that it can't use says why. */
export function openStore(path: string): Store {
  const database = openDatabase(path);
  return {
    deliveries: new Deliveries(database),
    threads: new Threads(database),
    commands: new Commands(database),
    runs: new Runs(database),
    jobs: new Jobs(database),
    workers: new Workers(database),
    messages: new Messages(database),
    transaction: (work) => database.transaction(work),
    close: () => database.close(),
  };
}
