import type { Posting, Reaction, RepositoryReader } from '@perfbot/forge';
import type { CommandOutcome, Thread } from '../store/index.js';

/** A text that holds a command, and what the command is about. */
export interface CommandSource {
  posting: Posting;
  receivedAt: number;
  /** Of the repository to measure. In a tracking issue, that is not the posting's own. */
  reader: RepositoryReader;
  /** The pull request that the thread is, or stands for. */
  impliedPull: number | null;
  /** How many commands follow the first in the same text. */
  unreadCommands: number;
}

export interface Answer {
  outcome: CommandOutcome;
  reaction: Reaction | null;
  /** Markdown. */
  reply: string | null;
}

/** The last step of a command. It runs inside the transaction that records the command, so it can't ask the forge. */
export type Decision = (thread: Thread) => Answer;
