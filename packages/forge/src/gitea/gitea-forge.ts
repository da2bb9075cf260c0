import type { Forge } from '../forge.js';
import type { Connection } from './connection.js';
import type { Repositories } from './repositories.js';
import type { GiteaSettings } from './settings.js';

/** The connected forge, as the rest of this folder sees it. */
export interface GiteaForge extends Forge {
  readonly settings: GiteaSettings;
  readonly connection: Connection;
  readonly repositories: Repositories;
}
