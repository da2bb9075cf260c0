import type { CommandSource as BareSource } from '@perfbot/bot';
import type { Reaction } from '@perfbot/forge';
import type { CommandOutcome, Thread } from '../store/index.js';

export interface CommandSource extends BareSource {
  receivedAt: number;
}

export interface Answer {
  outcome: CommandOutcome;
  reaction: Reaction | null;
  /** Markdown. */
  reply: string | null;
}

/** The last step of a command. It runs inside the transaction that records the command, so it can't ask the forge. */
export type Decision = (thread: Thread) => Answer;
