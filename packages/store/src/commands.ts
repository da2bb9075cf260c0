import type { Database } from './database.js';

export interface CommandRecord {
  /** Names the comment, whichever delivery brought it. */
  key: string;
  threadId: number;
  author: string;
  writtenAt: number;
  receivedAt: number;
  /** A `cancel` is one that covers the whole thread. A `refusal` is of the person, not of what was asked. */
  outcome: 'run' | 'reply' | 'cancel' | 'refusal';
}

/** Every command that has been dealt with. */
export class Commands {
  constructor(private readonly database: Database) {}

  has(key: string): boolean {
    return this.database.first('SELECT 1 FROM commands WHERE key = ?', key) !== null;
  }

  add({ key, threadId, author, writtenAt, receivedAt, outcome }: CommandRecord): void {
    const sql = `INSERT INTO commands (key, thread_id, author, written_at, received_at, outcome)
                 VALUES (?, ?, ?, ?, ?, ?)`;
    this.database.run(sql, key, threadId, author, writtenAt, receivedAt, outcome);
  }

  refusedIn(threadId: number): string[] {
    const sql = "SELECT DISTINCT author FROM commands WHERE thread_id = ? AND outcome = 'refusal'";
    return this.database.all<{ author: string }>(sql, threadId).map((row) => row.author);
  }

  /** How many of a person's commands in a thread, since their last run there, led to nothing but a reply. */
  fruitlessSince(threadId: number, author: string, since: number): number {
    const sql = `
      SELECT count(*) AS count FROM commands
      WHERE thread_id = ?1 AND author = ?2 AND received_at >= ?3 AND outcome IN ('reply', 'cancel') AND id > (
        SELECT coalesce(max(id), 0) FROM commands WHERE thread_id = ?1 AND author = ?2 AND outcome = 'run')`;
    return this.database.one<{ count: number }>(sql, threadId, author, since).count;
  }

  /** Who cancelled the thread's runs after this command was written. Within one second, arrival decides. */
  cancelledAfter(threadId: number, writtenAt: number, receivedAt: number): string | null {
    const sql = `SELECT author FROM commands
                 WHERE thread_id = ? AND outcome = 'cancel' AND (written_at, received_at) > (?, ?) LIMIT 1`;
    return this.database.first<{ author: string }>(sql, threadId, writtenAt, receivedAt)?.author ?? null;
  }
}
