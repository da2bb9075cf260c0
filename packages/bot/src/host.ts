import type { Discovery } from '@perfbot/config';
import type { Repository, Sighting } from '@perfbot/forge';
import type { ReadConfig, RepositoryConfig } from './repository-config.js';

/** What the rules for a command need of whoever applies them: the server, or the Action. */
export interface Host {
  /** What follows the `@` in a command. */
  name: string;
  /** These two apply where the repository's configuration is silent. No targets means any machine. */
  defaultTargets: string[][];
  layout: 'default' | 'classic';
  knownTags(): string[];
  /** The targets that exist, in Markdown. */
  targetTable(): string;
  configs: {
    /** The standing one, as it is now. Throws a `Refusal` when it is broken. */
    read(repository: Repository): Promise<RepositoryConfig>;
    /** The name of the operator's file that takes the place of the repository's own. */
    operatorFile(repository: Repository): Promise<string | undefined>;
  };
  /** A repository decides what these two cost, so the server has them done in a thread. */
  readConfig: ReadConfig;
  discover(text: string | null, paths: string[], read: (path: string) => Promise<string | null>): Promise<Discovery>;
  /** What webhooks have told of a pull request's head, oldest first. */
  headSightings(repository: Repository, pull: number): Sighting[];
}
