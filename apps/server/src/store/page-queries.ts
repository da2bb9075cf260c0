import type { Verdict } from '@perfbot/contracts';
import type { Progress } from '@perfbot/contracts/worker';
import type { Database } from './database.js';

/** How a job ended, for a list that can't afford to open its report. */
export interface JobSummary {
  /** Plain text. It and the verdict are null where there is no report. */
  headline: string | null;
  verdict: Verdict | null;
  /** Markdown: why there is no report. */
  reason: string | null;
  /** The step at which it failed or was stopped, where that is known. */
  stoppedAt: Progress['step'] | null;
}

/** What the pages ask of the database. */
export class PageQueries {
  constructor(private readonly database: Database) {}

  runIdOfLink(link: string): number | null {
    return this.database.value('SELECT id FROM runs WHERE page_link = ?', link);
  }

  /** Newest first. */
  runIdsBefore(repositoryId: number, beforeId: number, count: number): number[] {
    const sql = 'SELECT id FROM runs WHERE repository_id = ? AND id < ? ORDER BY id DESC LIMIT ?';
    return this.database.column(sql, repositoryId, beforeId, count);
  }

  lastRunAt(repositoryId: number): number | null {
    const sql = 'SELECT created_at AS at FROM runs WHERE repository_id = ? ORDER BY id DESC LIMIT 1';
    return this.database.value(sql, repositoryId);
  }

  saveSummary(jobId: number, summary: JobSummary): void {
    const sql = 'INSERT OR REPLACE INTO job_summaries (job_id, summary) VALUES (?, ?)';
    this.database.run(sql, jobId, summary);
  }

  summaryOf(jobId: number): JobSummary | null {
    const row = this.database.first<{ summary: string }>('SELECT summary FROM job_summaries WHERE job_id = ?', jobId);
    return row && JSON.parse(row.summary);
  }
}
