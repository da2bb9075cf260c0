import type { ForgeSettings } from '@perfbot/forge';
import type { Logger } from 'pino';

interface Essentials {
  /** Holds the database and the artifacts. */
  dataDir: string;
  /** At most one of each kind. */
  forges: ForgeSettings[];
  /** A token that any worker may join with, beside those in the database. */
  workerToken: string | null;
  log: Logger;
}

interface Choices {
  host: string;
  /** 0 is any free one. */
  port: number;
  /** Where readers of a comment reach this server. Null is the address that it listens on. */
  publicUrl: string | null;
  /** Null links to this server's own copy. */
  manualUrl: string | null;
  /** How long a forge's word on who may read a repository is taken to hold. */
  accessSeconds: number;
  /** A URL or the path of a socket. Null starts an embedded queue, which only `Server.queue` reaches. */
  redis: string | null;
  /** The same Redis as workers reach it, where that differs. */
  workerRedis: string | null;
  /** How often the forges are asked what has happened, in place of webhooks. */
  pollSeconds: number | null;
  /** A job's files are removed after this long, or when newer ones take up the room. */
  keepDays: number;
  keepBytes: number;
  /** What follows the `@` in a command. */
  name: string;
  /** Targets that are accepted even before a worker for them has connected. */
  declaredTargets: string[][];
  /** These two apply where the repository's configuration is silent. No targets means any worker. */
  defaultTargets: string[][];
  layout: 'default' | 'classic';
  /** One person's jobs that are queued or running. */
  jobsPerUser: number;
  runsPerUserPerDay: number;
  maxBenchmarks: number;
  /** How long a job waits for a target whose workers are all away. */
  awaySeconds: number;
  /** How long a worker may be silent before its job goes to another. */
  lostSeconds: number;
  /** The least time between two edits of a status comment. */
  statusSeconds: number;
  /** For each account. */
  writesPerMinute: number;
  writesPerHour: number;
}

export type ServerSettings = Essentials & Choices;
export type ServerOptions = Essentials & Partial<Choices>;

export const SERVER_DEFAULTS: Choices = {
  host: '127.0.0.1',
  port: 0,
  publicUrl: null,
  manualUrl: null,
  accessSeconds: 60,
  redis: null,
  workerRedis: null,
  pollSeconds: null,
  keepDays: 90,
  keepBytes: 50 * 1024 ** 3,
  name: 'perfbot',
  declaredTargets: [],
  defaultTargets: [],
  layout: 'default',
  jobsPerUser: 50,
  runsPerUserPerDay: 200,
  maxBenchmarks: 200,
  awaySeconds: 1800,
  lostSeconds: 60,
  statusSeconds: 5,
  writesPerMinute: 80,
  writesPerHour: 500,
};
