import type { Posting } from '@perfbot/forge';
import type { Database } from './database.js';

/** A `cancel` is one that covers the whole thread. A `refusal` is of the person, not of what was asked. */
export type CommandOutcome = 'run' | 'reply' | 'cancel' | 'refusal';

/** Names the comment, whichever delivery brought it. */
const keyOf = ({ repository, key }: Posting): string => `${repository.forge} ${key}`;

/** Every command that has been dealt with. */
export class Commands {
  constructor(private readonly database: Database) {}

  has(posting: Posting): boolean {
    return this.database.first('SELECT 1 FROM commands WHERE key = ?', keyOf(posting)) !== null;
  }

  add(posting: Posting, threadId: number, receivedAt: number, outcome: CommandOutcome): void {
    const sql = `INSERT INTO commands (key, thread_id, author, written_at, received_at, outcome)
                 VALUES (?, ?, ?, ?, ?, ?)`;
    this.database.run(sql, keyOf(posting), threadId, posting.author.login, posting.writtenAt, receivedAt, outcome);
  }

  refusedIn(threadId: number): string[] {
    const sql = "SELECT DISTINCT author FROM commands WHERE thread_id = ? AND outcome = 'refusal'";
    return this.database.column(sql, threadId);
  }

  /** How many of a person's commands in a thread, since their last run there, led to nothing but a reply. */
  fruitlessSince(threadId: number, author: string, since: number): number {
    const sql = `
      SELECT count(*) FROM commands
      WHERE thread_id = ?1 AND author = ?2 AND received_at >= ?3 AND outcome IN ('reply', 'cancel') AND id > (
        SELECT coalesce(max(id), 0) FROM commands WHERE thread_id = ?1 AND author = ?2 AND outcome = 'run')`;
    return this.database.value(sql, threadId, author, since);
  }

  /** Who cancelled the thread's runs after this command was written. Within one second, arrival decides. */
  cancelledAfter(threadId: number, writtenAt: number, receivedAt: number): string | null {
    const sql = `SELECT author FROM commands
                 WHERE thread_id = ? AND outcome = 'cancel' AND (written_at, received_at) > (?, ?) LIMIT 1`;
    return this.database.value(sql, threadId, writtenAt, receivedAt);
  }
}
