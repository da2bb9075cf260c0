import type { ForgeSettings } from '@perfbot/forge';
import type { MachineSettings } from '@perfbot/providers';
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

export const SERVER_DEFAULTS = {
  host: '127.0.0.1',
  /** 0 is any free one. */
  port: 0,
  /** Where readers of a comment reach this server. Null is the address that it listens on. */
  publicUrl: null as string | null,
  /** Null links to this server's own copy. */
  manualUrl: null as string | null,
  /** How long a forge's word on who may read a repository is taken to hold. */
  accessSeconds: 60,
  /** A URL or the path of a socket. Null starts an embedded queue, which only `Server.queue` reaches. */
  redis: null as string | null,
  /** The same Redis as workers reach it, where that differs. */
  workerRedis: null as string | null,
  /** How often the forges are asked what has happened, in place of webhooks. */
  pollSeconds: null as number | null,
  /** A job's files are removed after this long, or when newer ones take up the room. */
  keepDays: 90,
  keepBytes: 50 * 1024 ** 3,
  /** What follows the `@` in a command. */
  name: 'perfbot',
  /** Targets that are accepted even before a worker for them has connected. */
  declaredTargets: [] as string[][],
  /** Null makes none. */
  machines: null as MachineSettings | null,
  /** The variables in which providers find their credentials. */
  providerEnv: {} as Record<string, string | undefined>,
  /** These two apply where the repository's configuration is silent. No targets means any worker. */
  defaultTargets: [] as string[][],
  layout: 'default' as 'default' | 'classic',
  /** One person's jobs that are queued or running. */
  jobsPerUser: 50,
  runsPerUserPerDay: 200,
  maxBenchmarks: 200,
  /** How long a job waits for a target whose workers are all away. */
  awaySeconds: 1800,
  /** How long a worker may be silent before its job goes to another. */
  lostSeconds: 60,
  /** The least time between two edits of a status comment. */
  statusSeconds: 5,
  /** For each account. */
  writesPerMinute: 80,
  writesPerHour: 500,
};

export type ServerSettings = Essentials & typeof SERVER_DEFAULTS;
export type ServerOptions = Essentials & Partial<ServerSettings>;
