import { Bisections } from './bisections.js';
import { Branches } from './branches.js';
import { Charts } from './charts.js';
import { Checks } from './checks.js';
import { Commands } from './commands.js';
import { openDatabase } from './database.js';
import { Deliveries } from './deliveries.js';
import { Findings } from './findings.js';
import { History } from './history.js';
import { type ImportedHistory, importHistory } from './import-history.js';
import { Jobs } from './jobs.js';
import { KeptFiles } from './kept-files.js';
import { Machines } from './machines.js';
import { Messages } from './messages.js';
import { PageQueries } from './page-queries.js';
import { Repositories } from './repositories.js';
import { Runs } from './runs.js';
import { Schedules } from './schedules.js';
import { SeriesGroups } from './series-groups.js';
import { Threads } from './threads.js';
import { Timestamps } from './timestamps.js';
import { WorkerTokens } from './worker-tokens.js';
import { Workers } from './workers.js';

/** Creates or upgrades the database. The error for one that it can't use says why. */
export function openStore(path: string) {
  const database = openDatabase(path);
  const repositories = new Repositories(database);
  return {
    repositories,
    deliveries: new Deliveries(database),
    threads: new Threads(database, repositories),
    commands: new Commands(database),
    runs: new Runs(database),
    jobs: new Jobs(database),
    checks: new Checks(database),
    schedules: new Schedules(database),
    workers: new Workers(database),
    workerTokens: new WorkerTokens(database),
    machines: new Machines(database),
    keptFiles: new KeptFiles(database),
    timestamps: new Timestamps(database),
    messages: new Messages(database),
    branches: new Branches(database),
    history: new History(database),
    seriesGroups: new SeriesGroups(database),
    findings: new Findings(database),
    bisections: new Bisections(database),
    pageQueries: new PageQueries(database),
    charts: new Charts(database),
    /** Adds points that no run of this server made, all or none. The repository must have been stored. */
    importHistory: (repositoryId: number, imported: ImportedHistory) =>
      database.transaction(() => importHistory(database, repositoryId, imported)),
    transaction: database.transaction.bind(database),
    unsyncedTransaction: database.unsyncedTransaction.bind(database),
    /** Writes the database as it is at one moment to a new file, while others go on using it. */
    copyTo: (copy: string) => void database.run('VACUUM INTO ?', copy),
    /** Reads all of it. Null where nothing is wrong. */
    findDamage: () => database.column<string>('PRAGMA quick_check').find((line) => line !== 'ok') ?? null,
    close: () => database.close(),
  };
}

export type Store = ReturnType<typeof openStore>;
