import type { Command } from '@perfbot/command';
import type { Repository } from '@perfbot/github';
import type { Request } from '@perfbot/results';
import type { Database } from './database.js';

/** What a run was asked to do, and what that came to when it was accepted. */
export interface RunPlan {
  command: Command;
  /** The address of the comment that asked. */
  commandUrl: string;
  request: Request;
  layout: 'default' | 'classic';
  /** The head of the open pull request that is measured, so that a result can say when it has moved on. */
  pullHead: string | null;
  /** Markdown for the status comment, a paragraph each. */
  statusNotes: string[];
  /** Markdown for each result, a paragraph each. */
  resultNotes: string[];
}

export interface Run {
  id: number;
  repository: Repository;
  /** Where the command was written, and where the replies go. */
  threadId: number;
  replyThreadId: number;
  pull: number | null;
  requester: string;
  isBackground: boolean;
  writtenAt: number;
  createdAt: number;
  plan: RunPlan;
}

type Row = Omit<Run, 'repository' | 'plan' | 'isBackground'> & {
  repository: string;
  plan: string;
  isBackground: number;
};

/** A run belongs to the thread that asked for it, to the one that it replies in, and to that one's pull request. */
export const RUN_IS_OF_THREAD = `(
  runs.thread_id = ?1 OR runs.reply_thread_id = ?1
  OR runs.reply_thread_id IN (SELECT id FROM threads WHERE tracked_thread_id = ?1))`;

export class Runs {
  constructor(private readonly database: Database) {}

  /** The repository must be that of a stored thread. */
  add(run: Omit<Run, 'id'>): Run {
    const { id } = this.database.one<{ id: number }>(
      `INSERT INTO runs
         (repository_id, thread_id, reply_thread_id, pull, requester, is_background, written_at, created_at, plan)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
      run.repository.id,
      run.threadId,
      run.replyThreadId,
      run.pull,
      run.requester,
      Number(run.isBackground),
      run.writtenAt,
      run.createdAt,
      JSON.stringify(run.plan),
    );
    return { ...run, id };
  }

  get(id: number): Run {
    const row = this.database.one<Row>(
      `SELECT runs.id, details AS repository, thread_id AS threadId, reply_thread_id AS replyThreadId, pull, requester,
              is_background AS isBackground, written_at AS writtenAt, created_at AS createdAt, plan
       FROM runs JOIN repositories ON repositories.id = repository_id WHERE runs.id = ?`,
      id,
    );
    const { repository, plan, isBackground } = row;
    return { ...row, repository: JSON.parse(repository), plan: JSON.parse(plan), isBackground: isBackground === 1 };
  }

  /** The last that had been asked for at that time. */
  lastOfThread(threadId: number, writtenBy: number): Run | null {
    const sql = `SELECT id FROM runs WHERE ${RUN_IS_OF_THREAD} AND written_at <= ?2 ORDER BY written_at DESC, id DESC LIMIT 1`;
    const row = this.database.first<{ id: number }>(sql, threadId, writtenBy);
    return row && this.get(row.id);
  }

  /** When each of a person's runs since that time was accepted, oldest first. */
  timesOf(requester: string, since: number): number[] {
    const sql = 'SELECT created_at AS at FROM runs WHERE requester = ? AND created_at > ? ORDER BY created_at';
    return this.database.all<{ at: number }>(sql, requester, since).map((row) => row.at);
  }

  moveReplies(fromThreadId: number, toThreadId: number): void {
    this.database.run('UPDATE runs SET reply_thread_id = ? WHERE reply_thread_id = ?', toThreadId, fromThreadId);
  }
}
