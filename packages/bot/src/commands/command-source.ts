import type { Posting, RepositoryReader } from '@perfbot/forge';

/** A text that holds a command, and what the command is about. */
export interface CommandSource {
  posting: Posting;
  /** Of the repository to measure. In a tracking issue, that is not the posting's own. */
  reader: RepositoryReader;
  /** The pull request that the thread is, or stands for. */
  impliedPull: number | null;
  /** How many commands follow the first in the same text. */
  unreadCommands: number;
}
