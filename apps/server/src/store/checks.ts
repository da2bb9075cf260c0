import type { CheckIdentity, CheckState, Conclusion } from '@perfbot/forge';
import type { Database } from './database.js';

export interface CheckResult {
  conclusion: Conclusion;
  title: string;
  /** Markdown. */
  summary: string;
}

/** A suite's job as a check run on the commit that it measures. */
export interface Check extends CheckIdentity {
  jobId: number;
  /** Null until the job has ended. */
  result: CheckResult | null;
  /** A write has been begun, so it may exist on the forge even while it has no `remoteId`. */
  wasTried: boolean;
  remoteId: number | null;
  /** What the forge is known to show. */
  shown: CheckState['status'] | null;
}

const JOINED = 'FROM checks JOIN jobs ON jobs.id = job_id JOIN runs ON runs.id = run_id';

export class Checks {
  constructor(private readonly database: Database) {}

  add(jobId: number, name: string, marker: string): void {
    this.database.run('INSERT INTO checks (job_id, name, marker) VALUES (?, ?, ?)', jobId, name, marker);
  }

  get(jobId: number): Check {
    const sql = `SELECT job_id AS jobId, name, head_commit AS "commit", marker, result AS "result:json",
                   was_tried AS "wasTried:bool", remote_id AS remoteId, shown ${JOINED} WHERE job_id = ?`;
    return this.database.one(sql, jobId);
  }

  /** Oldest first. Of several with one name, the forge shows the last. */
  ofCommit(repositoryId: number, commit: string): Pick<Check, 'jobId' | 'name' | 'marker'>[] {
    const sql = `SELECT job_id AS jobId, name, marker ${JOINED} WHERE repository_id = ? AND head_commit = ? ORDER BY job_id`;
    return this.database.all(sql, repositoryId, commit);
  }

  conclude(jobId: number, result: CheckResult): void {
    this.database.run('UPDATE checks SET result = ? WHERE job_id = ?', result, jobId);
  }

  beginTry(jobId: number): void {
    this.database.run('UPDATE checks SET was_tried = 1 WHERE job_id = ? AND was_tried = 0', jobId);
  }

  markShown(jobId: number, remoteId: number, shown: CheckState['status']): void {
    this.database.run('UPDATE checks SET remote_id = ?, shown = ? WHERE job_id = ?', remoteId, shown, jobId);
  }
}
