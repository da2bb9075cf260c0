import { randomUUID } from 'node:crypto';
import type { IssueText, Reactable, Reaction } from '@perfbot/github';
import type { Database } from './database.js';

export type MessageContent =
  | { kind: 'reaction'; to: Reactable; reaction: Reaction }
  | { kind: 'comment'; body: string }
  /** Opens the message's own thread. */
  | ({ kind: 'issue' } & IssueText)
  /** News for a filed issue: a comment, with a new text for the issue or its closing. It is dropped if that is closed. */
  | { kind: 'follow-up'; body: string; revised: IssueText | null; closes: boolean }
  /** Points from a culprit's pull request to its issue, once that is open. */
  | { kind: 'culprit'; trackingThreadId: number; findingId: number }
  /** Points to a tracking issue, once that is open. */
  | { kind: 'link'; trackingThreadId: number; requester: string }
  /** A run's status comment. Its text is made as it is sent, and it then becomes an `edit`. */
  | { kind: 'status'; runId: number }
  /** Keeps a status comment current until the run ends. */
  | { kind: 'edit'; runId: number; commentId: number; shown: string };

export type Message = ThreadMessage | CheckMessage;

/** Brings a job's check run up to date. `progress` is for one that has not ended, which can wait as an edit does. */
export interface CheckMessage extends Omit<ThreadMessage, 'threadId' | 'content'> {
  threadId: null;
  content: { kind: 'progress' | 'conclusion'; jobId: number };
}

export interface ThreadMessage {
  id: number;
  threadId: number;
  content: MessageContent;
  /** Hidden in the text, to find it again. */
  marker: string;
  createdAt: number;
  /** Writes begun since the last success. Above 0, one may have taken effect. */
  tries: number;
}

const IN_ORDER = "('comment', 'issue', 'status', 'follow-up')";
const EDITS = "('edit', 'progress')";

const DUE = `
  FROM messages LEFT JOIN threads ON threads.id = thread_id
    JOIN repositories ON repositories.id = coalesce(threads.repository_id, messages.repository_id)
  WHERE done_at IS NULL AND due_at <= ?1`;

/** The outbox: what is to be written on GitHub. */
export class Messages {
  constructor(private readonly database: Database) {}

  add(threadId: number, content: MessageContent, now: number): void {
    const sql = 'INSERT INTO messages (thread_id, content, marker, created_at) VALUES (?, ?, ?, ?)';
    this.database.run(sql, threadId, JSON.stringify(content), randomUUID(), now);
  }

  addCheck(repositoryId: number, content: CheckMessage['content'], now: number): void {
    const sql = "INSERT INTO messages (repository_id, content, marker, created_at) VALUES (?, ?, '', ?)";
    this.database.run(sql, repositoryId, JSON.stringify(content), now);
  }

  installationsDue(now: number): number[] {
    return this.database.all<{ id: number }>(`SELECT DISTINCT installation_id AS id ${DUE}`, now).map((row) => row.id);
  }

  /** Reactions go first and edits last. A thread's comments keep their order, so one that is stuck holds up the rest. */
  next(installationId: number, now: number, { withEdits }: { withEdits: boolean }): Message | null {
    const row = this.database.first<Omit<Message, 'content'> & { content: string }>(
      `SELECT messages.id, thread_id AS threadId, content, marker, created_at AS createdAt, tries ${DUE}
         AND installation_id = ?2 AND (?3 OR kind NOT IN ${EDITS})
         AND (kind NOT IN ${IN_ORDER} OR kind = 'issue' OR number IS NOT NULL AND NOT EXISTS (
           SELECT 1 FROM messages AS earlier WHERE earlier.thread_id = messages.thread_id AND earlier.id < messages.id
             AND earlier.done_at IS NULL AND earlier.kind IN ${IN_ORDER}))
         AND NOT EXISTS (SELECT 1 FROM threads AS tracking WHERE tracking.id = tracking_thread_id AND tracking.url IS NULL)
       ORDER BY rank, due_at, messages.id LIMIT 1`,
      now,
      installationId,
      Number(withEdits),
    );
    return row && { ...row, content: JSON.parse(row.content) };
  }

  beginTry(id: number): void {
    this.database.run('UPDATE messages SET tries = tries + 1 WHERE id = ?', id);
  }

  /** After a failure, which counts as a try even if it came before the write. */
  postpone({ id, tries }: Message, dueAt: number): void {
    this.database.run('UPDATE messages SET due_at = ?, tries = ? WHERE id = ?', dueAt, tries + 1, id);
  }

  /** After a success, for a message that has more to do. */
  continueAs(id: number, content: MessageContent, dueAt: number): void {
    const sql = 'UPDATE messages SET content = ?, due_at = ?, tries = 0 WHERE id = ?';
    this.database.run(sql, JSON.stringify(content), dueAt, id);
  }

  /** Makes a run's status comment due at once, unless it is waiting out a failure. */
  hurryStatus(runId: number): void {
    this.database.run('UPDATE messages SET due_at = 0 WHERE run_id = ? AND done_at IS NULL AND tries = 0', runId);
  }

  finish(id: number, now: number, error: string | null = null): void {
    this.database.run('UPDATE messages SET done_at = ?, error = ? WHERE id = ?', now, error, id);
  }

  forgetFinished(before: number): void {
    this.database.run('DELETE FROM messages WHERE done_at < ?', before);
  }

  /** Not the edits, which last as long as their runs do. */
  countPending(): number {
    const sql = `SELECT count(*) AS count FROM messages WHERE done_at IS NULL AND kind NOT IN ${EDITS}`;
    return this.database.one<{ count: number }>(sql).count;
  }

  /** For a tracking issue that can't be written in: its comments go to another thread, and the rest is dropped. */
  divert(fromThreadId: number, toThreadId: number, now: number, error: string): void {
    this.database.run(
      `INSERT INTO messages (thread_id, content, marker, created_at) SELECT ?, content, marker, created_at
       FROM messages WHERE thread_id = ? AND done_at IS NULL AND kind IN ('comment', 'status') ORDER BY id`,
      toThreadId,
      fromThreadId,
    );
    this.abandon(fromThreadId, now, error);
  }

  /** Drops all that was to go to a thread, or to point to it. */
  abandon(threadId: number, now: number, error: string): void {
    this.database.run(
      'UPDATE messages SET done_at = ?1, error = ?2 WHERE done_at IS NULL AND ?3 IN (thread_id, tracking_thread_id)',
      now,
      error,
      threadId,
    );
  }
}
