import type { PlannedSuite, Search } from '@perfbot/bot';
import type { Report } from '@perfbot/contracts';
import type { Database } from './database.js';
import type { Run } from './runs.js';

/** A series that seems to have changed, and why it is thought so. */
export interface Candidate {
  seriesId: number;
  benchmark: string;
  metric: string;
  /** The log of the ratio that its history shows. */
  amount: number;
  checks: { name: string; passed: boolean; reason: string }[];
}

export interface BisectionPlan extends Search<Candidate> {
  /** What each step's run is made from. */
  run: Pick<Run, 'branch' | 'threadId' | 'pull' | 'writtenAt'> & { plan: Omit<Run['plan'], 'suites'> };
  /** Null for the snippet. */
  suite: PlannedSuite | null;
  target: string[];
}

/** Confirms a change over a range of commits, and bisects it. All of its state is its plan and its steps. */
export interface Bisection {
  id: number;
  repositoryId: number;
  /** Null for one that a person asked for. */
  groupId: number | null;
  requester: string | null;
  plan: BisectionPlan;
}

/** One comparison. `base` and `head` are indexes into the commits. */
export interface BisectionStep {
  jobId: number;
  base: number;
  head: number;
  /** Null until its job has ended, and where that gave none. */
  report: Report | null;
}

export class Bisections {
  constructor(private readonly database: Database) {}

  add(bisection: Omit<Bisection, 'id'>, now: number): Bisection {
    const { repositoryId, groupId, requester, plan } = bisection;
    const row = { repository_id: repositoryId, track_id: groupId, requester, plan, created_at: now };
    return { ...bisection, id: this.database.insert('searches', row) };
  }

  get(id: number): Bisection {
    const columns = 'id, repository_id AS repositoryId, track_id AS groupId, requester, plan AS "plan:json"';
    return this.database.one(`SELECT ${columns} FROM searches WHERE id = ?`, id);
  }

  /** The ids of those that are unfinished, and have no job to wait for. */
  idle(): number[] {
    const sql = `SELECT id FROM searches WHERE ended_at IS NULL AND NOT EXISTS (
                   SELECT 1 FROM search_steps JOIN jobs ON jobs.id = job_id
                   WHERE search_id = searches.id AND jobs.ended_at IS NULL)`;
    return this.database.column(sql);
  }

  /** Oldest first. */
  steps(id: number): BisectionStep[] {
    const columns = 'job_id AS jobId, base, head, report AS "report:json"';
    return this.database.all(`SELECT ${columns} FROM search_steps WHERE search_id = ? ORDER BY job_id`, id);
  }

  addStep(id: number, { jobId, base, head }: Omit<BisectionStep, 'report'>): void {
    this.database.insert('search_steps', { job_id: jobId, search_id: id, base, head });
  }

  setReport(jobId: number, report: Report): void {
    this.database.run('UPDATE search_steps SET report = ? WHERE job_id = ?', report, jobId);
  }

  end(id: number, now: number): void {
    this.database.run('UPDATE searches SET ended_at = ? WHERE id = ?', now, id);
  }
}
