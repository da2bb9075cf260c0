import type { Host } from '@perfbot/bot';
import { readConfig } from './config/repository-config.js';
import type { Context } from './context.js';
import { knownTags } from './jobs/fleet.js';
import { targetTable } from './messages/targets.js';
import { discoverInThread } from './parsing/discover-in-thread.js';

/** The server, as the rules for a command see it. */
export function hostOf({ settings: { name, defaultTargets, layout }, forecaster, configs, store }: Context): Host {
  return {
    name,
    defaultTargets,
    layout,
    knownTags: () => knownTags(forecaster.fleet()),
    targetTable: () => targetTable(forecaster.fleet()),
    configs,
    readConfig,
    discover: discoverInThread,
    headSightings: ({ id }, pull) => store.threads.headSightings(id, pull),
  };
}
