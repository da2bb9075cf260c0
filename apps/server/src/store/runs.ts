import { randomBytes } from 'node:crypto';
import type { RunPlan } from '@perfbot/bot';
import type { Repository } from '@perfbot/forge';
import { LRUCache } from 'lru-cache';
import type { Database } from './database.js';

/** What started a run. One that repeats a check keeps that check's origin. `bisect` is a step of a bisection. */
export type Origin = 'comment' | 'pull_request' | 'push' | 'schedule' | 'bisect' | 'backfill';

export interface Run {
  id: number;
  /** The unguessable part of its page's address. */
  link: string;
  repository: Repository;
  origin: Origin;
  /** That of a push or a schedule. */
  branch: string | null;
  /** Where it was asked for, and where the replies go. A push and a schedule have neither. */
  threadId: number | null;
  replyThreadId: number | null;
  pull: number | null;
  /** Null for a run that started by itself. */
  requester: string | null;
  writtenAt: number;
  createdAt: number;
  plan: RunPlan;
}

/** A run belongs to the thread that asked for it, to the one that it replies in, and to that one's pull request. */
export const RUN_IS_OF_THREAD = `(
  runs.thread_id = ?1 OR runs.reply_thread_id = ?1
  OR runs.reply_thread_id IN (SELECT id FROM threads WHERE tracked_thread_id = ?1))`;

/** The same login on two forges is two people. */
export const IS_OF_PERSON = 'requester = ?2 AND (SELECT forge FROM repositories WHERE id = repository_id) = ?1';

export class Runs {
  /** A plan never changes. It holds a whole configuration, and is asked for by each of its run's jobs in turn. */
  readonly #recent = new LRUCache<number, Pick<Run, 'link' | 'plan'>>({ max: 32 });

  constructor(private readonly database: Database) {}

  /** The repository must have been stored. */
  add(run: Omit<Run, 'id' | 'link'>): Run {
    const link = randomBytes(20).toString('hex');
    const id = this.database.insert('runs', {
      repository_id: run.repository.id,
      origin: run.origin,
      branch: run.branch,
      head_commit: run.plan.request.sides.at(-1)?.commit ?? null,
      thread_id: run.threadId,
      reply_thread_id: run.replyThreadId,
      pull: run.pull,
      requester: run.requester,
      is_background: run.requester === null,
      written_at: run.writtenAt,
      created_at: run.createdAt,
      plan: run.plan,
      page_link: link,
    });
    return { ...run, id, link };
  }

  get(id: number): Run {
    const sql = `SELECT runs.id, page_link AS link, details AS "repository:json", origin, branch, pull, requester,
                   thread_id AS threadId, reply_thread_id AS replyThreadId, written_at AS writtenAt, created_at AS createdAt,
                   iif(page_link = ?2, NULL, plan) AS "plan:json"
                 FROM runs JOIN repositories ON repositories.id = repository_id WHERE runs.id = ?1`;
    // An id is used again after a rollback, and a link never.
    const known = this.#recent.get(id);
    const run = this.database.one<Run>(sql, id, known?.link ?? null);
    if (known?.link === run.link) return { ...run, plan: known.plan };
    this.#recent.set(id, run);
    return run;
  }

  /** The last that a comment had asked for at that time, or else the last of any. */
  lastOfThread(threadId: number, writtenBy: number): Run | null {
    const sql = `SELECT id FROM runs WHERE ${RUN_IS_OF_THREAD} AND written_at <= ?2
                 ORDER BY plan ->> 'asked' IS NULL, written_at DESC, id DESC LIMIT 1`;
    const row = this.database.first<{ id: number }>(sql, threadId, writtenBy);
    return row && this.get(row.id);
  }

  /** Null for one of another thread. A step of a bisection is found too. */
  findOfThread(threadId: number, id: number): Run | null {
    return this.database.first(`SELECT 1 FROM runs WHERE ${RUN_IS_OF_THREAD} AND id = ?2`, threadId, id)
      ? this.get(id)
      : null;
  }

  /** When each of a person's runs since that time was accepted, oldest first. A bisection is one run. */
  timesOf(forge: string, requester: string, since: number): number[] {
    const isRecent = `${IS_OF_PERSON} AND created_at > ?3`;
    const sql = `SELECT created_at AS at FROM runs WHERE ${isRecent} AND origin != 'bisect'
                 UNION ALL SELECT DISTINCT created_at FROM searches WHERE ${isRecent} ORDER BY at`;
    return this.database.column(sql, forge, requester, since);
  }

  moveReplies(fromThreadId: number, toThreadId: number): void {
    this.database.run('UPDATE runs SET reply_thread_id = ? WHERE reply_thread_id = ?', toThreadId, fromThreadId);
  }
}
