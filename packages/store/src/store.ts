import { Bookmarks } from './bookmarks.js';
import { Branches } from './branches.js';
import { Charts } from './charts.js';
import { Checks } from './checks.js';
import { Commands } from './commands.js';
import { openDatabase } from './database.js';
import { Deliveries } from './deliveries.js';
import { Findings } from './findings.js';
import { History } from './history.js';
import { Jobs } from './jobs.js';
import { KeptFiles } from './kept-files.js';
import { Listings } from './listings.js';
import { Messages } from './messages.js';
import { Repositories } from './repositories.js';
import { Runs } from './runs.js';
import { Schedules } from './schedules.js';
import { Searches } from './searches.js';
import { Threads } from './threads.js';
import { Tracks } from './tracks.js';
import { WorkerTokens } from './worker-tokens.js';
import { Workers } from './workers.js';

export interface Store {
  deliveries: Deliveries;
  repositories: Repositories;
  threads: Threads;
  commands: Commands;
  runs: Runs;
  jobs: Jobs;
  checks: Checks;
  schedules: Schedules;
  workers: Workers;
  workerTokens: WorkerTokens;
  keptFiles: KeptFiles;
  bookmarks: Bookmarks;
  messages: Messages;
  branches: Branches;
  history: History;
  tracks: Tracks;
  findings: Findings;
  searches: Searches;
  listings: Listings;
  charts: Charts;
  /** All or nothing. `work` must be synchronous. */
  transaction<T>(work: () => T): T;
  /** As `transaction`, for what a power cut may undo without harm. It doesn't wait for the disk. */
  hastyTransaction<T>(work: () => T): T;
  /** Writes the database as it is at one moment to a new file, while others go on using it. */
  copyTo(path: string): void;
  /** Reads all of it. Null where nothing is wrong. */
  findDamage(): string | null;
  close(): void;
}

/** Creates or upgrades the database. The error for one that it can't use says why. */
export function openStore(path: string): Store {
  const database = openDatabase(path);
  const repositories = new Repositories(database);
  return {
    deliveries: new Deliveries(database),
    repositories,
    threads: new Threads(database, repositories),
    commands: new Commands(database),
    runs: new Runs(database),
    jobs: new Jobs(database),
    checks: new Checks(database),
    schedules: new Schedules(database),
    workers: new Workers(database),
    workerTokens: new WorkerTokens(database),
    keptFiles: new KeptFiles(database),
    bookmarks: new Bookmarks(database),
    messages: new Messages(database),
    branches: new Branches(database),
    history: new History(database),
    tracks: new Tracks(database),
    findings: new Findings(database),
    searches: new Searches(database),
    listings: new Listings(database),
    charts: new Charts(database),
    transaction: (work) => database.transaction(work),
    hastyTransaction: (work) => database.hastyTransaction(work),
    copyTo: (copy) => void database.run('VACUUM INTO ?', copy),
    findDamage: () => database.tuples<[string]>('PRAGMA quick_check').find(([line]) => line !== 'ok')?.[0] ?? null,
    close: () => database.close(),
  };
}
