import type { Database } from './database.js';

export interface CommitFacts {
  commit: string;
  /** The first line of its message, or nothing. */
  title: string;
  /** When it was written, by its author's word. */
  at: number | null;
}

export interface BranchCommit extends CommitFacts {
  row: number;
  /** Grows by one from first parent to child. Null when it is not on the branch, as after a forced push. */
  position: number | null;
}

/** Imported commits that git has not placed come before all others, from here up to half of it. */
export const FIRST_IMPORTED = -(2 ** 40);
export const FIRST_PLACED = FIRST_IMPORTED / 2;

const SELECT = 'SELECT id AS row, commit_id AS "commit", position, title, at FROM branch_commits WHERE branch_id = ?1';

/** Each branch's first parents in git's order, with no gaps, and the commits that its pushes are paired with. */
export class Branches {
  constructor(private readonly database: Database) {}

  /** The branch's id. The repository must have been stored. */
  ensure(repositoryId: number, name: string): number {
    this.database.run('INSERT OR IGNORE INTO branches (repository_id, name) VALUES (?, ?)', repositoryId, name);
    const sql = 'SELECT id FROM branches WHERE repository_id = ? AND name = ?';
    return this.database.value(sql, repositoryId, name);
  }

  find(branchId: number, commit: string): BranchCommit | null {
    return this.database.first(`${SELECT} AND commit_id = ?2`, branchId, commit);
  }

  /** Null unless git has placed it on the branch. */
  positionOf(branchId: number, commit: string): number | null {
    const position = this.find(branchId, commit)?.position ?? null;
    return position !== null && position >= FIRST_PLACED ? position : null;
  }

  /** The oldest commit that git has placed. */
  first(branchId: number): BranchCommit | null {
    return this.database.first(`${SELECT} AND position >= ?2 ORDER BY position LIMIT 1`, branchId, FIRST_PLACED);
  }

  /** With both ends. */
  between(branchId: number, from: number, to: number): BranchCommit[] {
    return this.database.all(`${SELECT} AND position BETWEEN ?2 AND ?3 ORDER BY position`, branchId, from, to);
  }

  /** Makes these, oldest first, all that follows a position. With none, they replace all that git has placed. */
  setTip(branchId: number, after: number | null, commits: CommitFacts[]): void {
    this.database.transaction(() => {
      const sql = 'UPDATE branch_commits SET position = NULL WHERE branch_id = ? AND position > ?';
      this.database.run(sql, branchId, after ?? FIRST_PLACED);
      for (const [index, commit] of commits.entries()) this.place(branchId, commit, (after ?? 0) + 1 + index);
    });
  }

  /** Adds the commit or moves it, and returns its row. */
  place(branchId: number, { commit, title, at }: CommitFacts, position: number | null): number {
    const sql = `INSERT INTO branch_commits (branch_id, commit_id, position, title, at) VALUES (?1, ?2, ?3, ?4, ?5)
                 ON CONFLICT DO UPDATE SET position = ?3, title = iif(?4 = '', title, ?4), at = coalesce(?5, at)
                 RETURNING id`;
    return this.database.value(sql, branchId, commit, position, title, at);
  }

  /** One that is not known is kept off the branch, until git says that it is on it. */
  rowOf(branchId: number, commit: string): number {
    return this.find(branchId, commit)?.row ?? this.place(branchId, { commit, title: '', at: null }, null);
  }

  anchor(branchId: number, suite: string, target: string[]): string | null {
    const sql = 'SELECT commit_id AS id FROM anchors WHERE branch_id = ? AND suite = ? AND target = ?';
    return this.database.value(sql, branchId, suite, keyOf(target));
  }

  setAnchor(branchId: number, suite: string, target: string[], commit: string): void {
    const sql = 'INSERT OR REPLACE INTO anchors (branch_id, suite, target, commit_id) VALUES (?, ?, ?, ?)';
    this.database.run(sql, branchId, suite, keyOf(target), commit);
  }

  /** The commits still on the branch that the suite has measured for that target, newest first. */
  measuredBy(branchId: number, suite: string, target: string[]): string[] {
    const sql = `SELECT commit_id AS id FROM tracks JOIN measurements ON track_id = tracks.id
                   JOIN jobs ON jobs.id = job_id JOIN branch_commits ON branch_commits.id = commit_row
                 WHERE tracks.branch_id = ? AND tracks.suite = ? AND target = ? AND position IS NOT NULL
                 ORDER BY position DESC`;
    return this.database.column(sql, branchId, suite, target);
  }
}

const keyOf = (target: string[]): string => target.toSorted().join('_');
