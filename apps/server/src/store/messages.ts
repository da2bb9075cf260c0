import { randomUUID } from 'node:crypto';
import type { IssueText, Reactable, Reaction } from '@perfbot/forge';
import type { Database } from './database.js';

export type MessageContent =
  | { kind: 'reaction'; to: Reactable; reaction: Reaction }
  /** A result, or the failure that stands for one, goes before all else. */
  | { kind: 'comment'; body: string; isResult?: true }
  /** Opens the message's own thread. */
  | ({ kind: 'issue' } & IssueText)
  /** An update for a filed issue: a comment, with a new text for the issue or its closing. It is dropped if that is closed. */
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

export interface MessageIdentity {
  /** Hidden in the text, to find it again. */
  marker: string;
  /** When what it answers took place. It can't have been written before. */
  causedAt: number;
}

/** What may be written beside results. Each kind is allowed only where those above it are. */
export interface Allowance {
  withReplies?: boolean;
  /** New status comments, links to tracking issues, and reactions. */
  withAcknowledgements?: boolean;
  withEdits: boolean;
}

export interface ThreadMessage extends MessageIdentity {
  id: number;
  threadId: number;
  content: MessageContent;
  createdAt: number;
  /** Writes begun since the last success. Above 0, one may have taken effect. */
  tries: number;
}

const IN_ORDER = "('comment', 'issue', 'status', 'follow-up')";
const EDITS = "('edit', 'progress')";

const COLUMNS = `messages.id, thread_id AS threadId, content AS "content:json", marker, created_at AS createdAt,
  coalesce(caused_at, created_at) AS causedAt, tries`;

const DUE = `
  FROM messages LEFT JOIN threads ON threads.id = thread_id
    JOIN repositories ON repositories.id = coalesce(threads.repository_id, messages.repository_id)
  WHERE done_at IS NULL AND due_at <= ?1`;

/** The outbox: what is to be written on the forge. */
export class Messages {
  constructor(private readonly database: Database) {}

  add(threadId: number, content: MessageContent, identity?: MessageIdentity): void {
    const now = Date.now();
    const { marker, causedAt } = identity ?? { marker: randomUUID(), causedAt: now };
    this.database.insert('messages', { thread_id: threadId, content, marker, created_at: now, caused_at: causedAt });
  }

  addCheck(repositoryId: number, content: CheckMessage['content']): void {
    this.database.insert('messages', { repository_id: repositoryId, content, marker: '', created_at: Date.now() });
  }

  accountsDue(now: number): number[] {
    return this.database.column(`SELECT DISTINCT account_id AS id ${DUE}`, now);
  }

  /**
   * Results go first, then replies, status comments, reactions and edits. A thread's comments keep their order: earlier
   * ones go at the rank of the one that waits for them, and one that is stuck holds up the rest. Only a status comment
   * for which there is no allowance is passed over.
   */
  next(accountId: number, now: number, allowance: Allowance): Message | null {
    const { withReplies = true, withAcknowledgements = true, withEdits } = allowance;
    const lastRank = !withReplies ? 0 : !withAcknowledgements ? 1 : withEdits ? 4 : 3;
    const ahead = (alias: string): string =>
      `${alias}.done_at IS NULL AND ${alias}.kind IN ${IN_ORDER} AND (?3 > 1 OR ${alias}.kind != 'status')`;
    return this.database.first(
      `SELECT ${COLUMNS} FROM messages WHERE id = (
         SELECT coalesce((
             SELECT min(first.id) FROM messages AS first
             WHERE messages.kind IN ${IN_ORDER} AND first.thread_id = messages.thread_id AND ${ahead('first')}
           ), messages.id) ${DUE}
           AND account_id = ?2 AND rank <= ?3
           AND (kind NOT IN ${IN_ORDER} OR (
             SELECT first.due_at <= ?1 AND (first.kind = 'issue' OR number IS NOT NULL) FROM messages AS first
             WHERE first.thread_id = messages.thread_id AND ${ahead('first')} ORDER BY first.id LIMIT 1))
           AND NOT EXISTS (
             SELECT 1 FROM threads AS tracking WHERE tracking.id = tracking_thread_id AND tracking.url IS NULL)
         ORDER BY rank, due_at, messages.id LIMIT 1)`,
      now,
      accountId,
      lastRank,
    );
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
    this.database.run(sql, content, dueAt, id);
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
    const sql = `SELECT count(*) FROM messages WHERE done_at IS NULL AND kind NOT IN ${EDITS}`;
    return this.database.value(sql);
  }

  /** By account, the results that have yet to be written. */
  countResults(): Map<number, number> {
    const sql = `SELECT account_id, count(*) ${DUE} AND rank = 0 GROUP BY account_id`;
    return new Map(this.database.tuples<[number, number]>(sql, Number.MAX_SAFE_INTEGER));
  }

  /** For a tracking issue that can't be written in: its comments go to another thread, and the rest is dropped. */
  divert(fromThreadId: number, toThreadId: number, now: number, error: string): void {
    this.database.run(
      `INSERT INTO messages (thread_id, content, marker, created_at, caused_at)
       SELECT ?, content, marker, created_at, caused_at
       FROM messages WHERE thread_id = ? AND done_at IS NULL AND kind IN ('comment', 'status') ORDER BY id`,
      toThreadId,
      fromThreadId,
    );
    this.abandon(fromThreadId, now, error);
  }

  /** Drops all that was to go to a thread, or to point to it. */
  abandon(threadId: number, now: number, error: string): void {
    const isOfThread = 'done_at IS NULL AND ? IN (thread_id, tracking_thread_id)';
    this.database.run(`UPDATE messages SET done_at = ?, error = ? WHERE ${isOfThread}`, now, error, threadId);
  }
}
