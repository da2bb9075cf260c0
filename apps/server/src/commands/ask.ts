import type { Posting, RepositoryReader } from '@perfbot/github';
import type { CommandRecord, Thread } from '@perfbot/store';

/** A text that holds a command, and what the command is about. */
export interface Ask {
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
  outcome: CommandRecord['outcome'];
  reaction: 'eyes' | 'confused' | '+1' | null;
  /** Markdown. */
  reply: string | null;
}

/** The last step of a command. It runs inside the transaction that records the command, so it can't ask GitHub. */
export type Settlement = (thread: Thread) => Answer;
