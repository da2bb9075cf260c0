import type { Database } from './database.js';

/** How much room each ended job's files take, and which are gone. */
export class KeptFiles {
  constructor(private readonly database: Database) {}

  /** The ids of ended jobs that have not been weighed. */
  unsized(limit: number): number[] {
    const sql = `SELECT id FROM jobs WHERE ended_at IS NOT NULL
                   AND NOT EXISTS (SELECT 1 FROM job_files WHERE job_id = jobs.id) LIMIT ?`;
    return this.database.column(sql, limit);
  }

  addSizes(sizes: { jobId: number; bytes: number }[]): void {
    const sql = "INSERT INTO job_files (job_id, bytes) SELECT value ->> 'jobId', value ->> 'bytes' FROM json_each(?)";
    this.database.run(sql, sizes);
  }

  /**
   * The jobs that ended before that time, or for which the newer ones leave no room, oldest first. Those that show an open
   * regression, or belong to a bisection under way, are never among them.
   */
  surplus(endedBefore: number, maxBytes: number): number[] {
    const sql = `
      SELECT id FROM (
        SELECT id, ended_at, sum(bytes) OVER (ORDER BY ended_at DESC, id DESC) AS total
        FROM job_files JOIN jobs ON id = job_id WHERE removed_at IS NULL AND bytes > 0)
      WHERE (ended_at < ? OR total > ?) AND id NOT IN (
        SELECT job_id FROM changes JOIN findings ON findings.id = finding_id WHERE kind = 'regression' AND state = 'open'
        UNION SELECT job_id FROM search_steps JOIN searches ON searches.id = search_id WHERE searches.ended_at IS NULL)
      ORDER BY ended_at`;
    return this.database.column(sql, endedBefore, maxBytes);
  }

  markRemoved(jobId: number, now: number): void {
    this.database.run('UPDATE job_files SET removed_at = ? WHERE job_id = ?', now, jobId);
  }

  removedAt(jobId: number): number | null {
    const sql = 'SELECT removed_at AS at FROM job_files WHERE job_id = ?';
    return this.database.value(sql, jobId);
  }

  totalBytes(): number {
    const sql = 'SELECT total(bytes) AS bytes FROM job_files WHERE removed_at IS NULL';
    return this.database.value(sql);
  }
}
