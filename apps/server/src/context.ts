import type { JobQueue } from '@perfbot/queue';
import type { Logger } from 'pino';
import type { Configs } from './config/configs.js';
import type { Forges } from './forges.js';
import type { BranchSync } from './history/branch-sync.js';
import type { Forecaster } from './jobs/forecaster.js';
import type { TokenRevoker } from './jobs/token-revoker.js';
import type { Links } from './links.js';
import type { Providers } from './machines/providers.js';
import type { ServerSettings } from './settings.js';
import type { Store } from './store/index.js';

/** What the parts of one running server share. */
export interface Context {
  settings: ServerSettings;
  store: Store;
  forges: Forges;
  configs: Configs;
  queue: JobQueue;
  providers: Providers;
  forecaster: Forecaster;
  tokenRevoker: TokenRevoker;
  branchSync: BranchSync;
  links: Links;
  log: Logger;
  /** When this process began to serve. */
  startedAt: number;
  /** Aborted when the server stops. */
  stopping: AbortSignal;
  /** Says that the database has changed, so that the queue, the providers and the forges are brought in line with it at once. */
  changed(): void;
}
