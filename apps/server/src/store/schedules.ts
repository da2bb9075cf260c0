import type { Database } from './database.js';

export interface Schedule {
  suite: string;
  /** Cron lines. */
  lines: string[];
  dueAt: number;
}

/** When each scheduled suite runs next. */
export class Schedules {
  constructor(private readonly database: Database) {}

  /** Replaces a stored repository's. One whose lines are as they were keeps its time, even if that has passed. */
  replace(repositoryId: number, schedules: Schedule[]): void {
    this.database.transaction(() => {
      const others = "repository_id = ? AND suite NOT IN (SELECT value ->> 'suite' FROM json_each(?))";
      this.database.run(`DELETE FROM schedules WHERE ${others}`, repositoryId, schedules);
      for (const { suite, lines, dueAt } of schedules) {
        const sql = `INSERT INTO schedules (repository_id, suite, lines, due_at) VALUES (?1, ?2, ?3, ?4)
                     ON CONFLICT DO UPDATE SET lines = ?3, due_at = ?4 WHERE lines != ?3`;
        this.database.run(sql, repositoryId, suite, lines, dueAt);
      }
    });
  }

  repositoriesDue(now: number): number[] {
    const sql = 'SELECT DISTINCT repository_id AS id FROM schedules WHERE due_at <= ?';
    return this.database.column(sql, now);
  }

  due(repositoryId: number, now: number): Omit<Schedule, 'dueAt'>[] {
    const sql = 'SELECT suite, lines AS "lines:json" FROM schedules WHERE repository_id = ? AND due_at <= ? ORDER BY 1';
    return this.database.all(sql, repositoryId, now);
  }

  advance(repositoryId: number, suite: string, dueAt: number): void {
    const sql = 'UPDATE schedules SET due_at = ? WHERE repository_id = ? AND suite = ?';
    this.database.run(sql, dueAt, repositoryId, suite);
  }
}
