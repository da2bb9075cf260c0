import { randomBytes } from 'node:crypto';
import type { Doubt } from '@perfbot/bot';
import type { Result } from '@perfbot/contracts';
import type { Database } from './database.js';

/** One cause, with the changes that it made in any number of series. It has at most one issue. */
export interface Finding {
  id: number;
  repositoryId: number;
  branchId: number;
  branch: string;
  kind: 'regression' | 'improvement';
  /** The last commit known to be without it. */
  baseCommit: string;
  /** The first commit known to have it: the culprit, unless there is a doubt. */
  headCommit: string;
  /** That commit's. */
  title: string;
  doubt: Doubt | null;
  foundAt: number;
  /** `closed` is by a person. */
  state: 'open' | 'recovered' | 'closed';
  /** The culprit's pull request, once it is known. */
  pull: number | null;
  /** Null unless it has been filed. */
  threadId: number | null;
  issueNumber: number | null;
  issueUrl: string | null;
}

/** A confirmed change point of one series. */
export interface Change {
  id: number;
  findingId: number;
  kind: Finding['kind'];
  seriesId: number;
  bisectionId: number;
  /** The job that compared the two commits, and its row. */
  jobId: number;
  result: Result;
  baseCommit: string;
  headCommit: string;
  /** How much of it later improvements have made good, as the log of a ratio. */
  regained: number;
  recoveredCommit: string | null;
  /** The last that its issue has said of it. */
  told: 'found' | 'recovered' | null;
}

export type Cause = Pick<Finding, 'baseCommit' | 'headCommit' | 'doubt'>;
type NewChange = Omit<Change, 'id' | 'kind' | 'regained' | 'recoveredCommit' | 'told'>;

const CHART_KEY_DIGITS = 40;

export class Findings {
  constructor(private readonly database: Database) {}

  get(id: number): Finding {
    const [finding] = this.#select('findings.id = ?', id);
    if (!finding) throw new Error(`There is no finding ${id}.`);
    return finding;
  }

  /** Newest first, as are all lists of findings. */
  ofRepository(repositoryId: number): Finding[] {
    return this.#select('branches.repository_id = ?', repositoryId);
  }

  openRegressions(repositoryId: number): Finding[] {
    return this.#select("branches.repository_id = ? AND state = 'open' AND kind = 'regression'", repositoryId);
  }

  findByIssue(repositoryId: number, issueNumber: number): Finding | null {
    return this.#select('threads.repository_id = ? AND number = ?', repositoryId, issueNumber)[0] ?? null;
  }

  /** Those of which the forge has yet to be told something. */
  due(): Finding[] {
    return this.#select('is_due');
  }

  /** Oldest first, as are all lists of changes. */
  changesOf(findingId: number): Change[] {
    return this.#selectChanges('finding_id = ?', findingId);
  }

  changesOfSeries(seriesId: number): Change[] {
    return this.#selectChanges('series_id = ?', seriesId);
  }

  /** The regressions of a series group that have not been made good. */
  standingOf(groupId: number): Change[] {
    const ofGroup = 'series_id IN (SELECT id FROM series WHERE track_id = ?)';
    return this.#selectChanges(`kind = 'regression' AND recovered_commit IS NULL AND ${ofGroup}`, groupId);
  }

  countFiledSince(repositoryId: number, since: number): number {
    const sql = `SELECT count(*) FROM findings JOIN branches ON branches.id = branch_id
                 WHERE repository_id = ? AND filed_at > ?`;
    return this.database.value(sql, repositoryId, since);
  }

  add(branchId: number, kind: Finding['kind'], { baseCommit, headCommit, doubt }: Cause, now: number): number {
    const row = { branch_id: branchId, kind, base_commit: baseCommit, head_commit: headCommit, doubt, found_at: now };
    return this.database.insert('findings', row);
  }

  setCause(id: number, { baseCommit, headCommit, doubt }: Cause): void {
    const sql = 'UPDATE findings SET base_commit = ?, head_commit = ?, doubt = ? WHERE id = ?';
    this.database.run(sql, baseCommit, headCommit, doubt, id);
  }

  addChange({ findingId, seriesId, bisectionId, jobId, baseCommit, headCommit, result }: NewChange): void {
    const sql = `INSERT INTO changes (finding_id, series_id, search_id, job_id, base_commit, head_commit, result)
                 VALUES (?, ?, ?, ?, ?, ?, ?)`;
    this.database.run(sql, findingId, seriesId, bisectionId, jobId, baseCommit, headCommit, result);
    this.#review(findingId);
  }

  removeChange(id: number): void {
    this.database.run('DELETE FROM changes WHERE id = ?', id);
  }

  /** `recoveredCommit` is null while some of the change remains. */
  regain({ id, findingId }: Change, regained: number, recoveredCommit: string | null): void {
    const sql = 'UPDATE changes SET regained = ?, recovered_commit = ? WHERE id = ?';
    this.database.run(sql, regained, recoveredCommit, id);
    if (recoveredCommit !== null) this.#review(findingId);
  }

  markFiled(id: number, threadId: number, now: number): void {
    this.database.run('UPDATE findings SET thread_id = ?, filed_at = ? WHERE id = ?', threadId, now, id);
  }

  setPull(id: number, pull: number): void {
    this.database.run('UPDATE findings SET pull = ? WHERE id = ?', pull, id);
  }

  /** All that there is to say of it has been said, or is not to be. */
  markTold(id: number, { wasSaid }: { wasSaid: boolean }): void {
    const sql = "UPDATE changes SET told = iif(recovered_commit IS NULL, 'found', 'recovered') WHERE finding_id = ?";
    if (wasSaid) this.database.run(sql, id);
    this.database.run('UPDATE findings SET is_due = 0 WHERE id = ?', id);
  }

  /** Follows a person who closes or reopens an issue. One that has recovered stays so. */
  setClosed(id: number, isClosed: boolean): void {
    const sql = "UPDATE findings SET state = ? WHERE id = ? AND state NOT IN ('recovered', ?1)";
    // What happened while it was closed may have to be acted on.
    if (this.database.run(sql, isClosed ? 'closed' : 'open', id) > 0 && !isClosed) this.#review(id);
  }

  /** Returns the unguessable part of its address. A chart never changes, because the forge keeps copies. */
  addChart(repositoryId: number, svg: string): string {
    const link = randomBytes(CHART_KEY_DIGITS / 2).toString('hex') + repositoryId;
    this.database.run('INSERT INTO charts (link, svg) VALUES (?, ?)', link, svg);
    return link;
  }

  /** Its link ends in the id. Null where there is no such chart, or its link is the key alone. */
  repositoryOfChart(link: string): number | null {
    return (/^[\da-f]+$/.test(link) && this.findChart(link) !== null && Number(link.slice(CHART_KEY_DIGITS))) || null;
  }

  findChart(link: string): string | null {
    return this.database.value('SELECT svg FROM charts WHERE link = ?', link);
  }

  #review(id: number): void {
    const stands = 'EXISTS (SELECT 1 FROM changes WHERE finding_id = ?1 AND recovered_commit IS NULL)';
    const sql = `UPDATE findings SET is_due = 1, state = iif(state = 'closed', state, iif(${stands}, 'open', 'recovered'))
                 WHERE id = ?1`;
    this.database.run(sql, id);
  }

  #select(condition: string, ...values: number[]): Finding[] {
    const sql = `
      SELECT findings.id, branches.repository_id AS repositoryId, findings.branch_id AS branchId, name AS branch, kind,
             base_commit AS baseCommit, head_commit AS headCommit, coalesce(title, '') AS title, doubt, state, pull,
             found_at AS foundAt, thread_id AS threadId, number AS issueNumber, url AS issueUrl
      FROM findings JOIN branches ON branches.id = findings.branch_id LEFT JOIN threads ON threads.id = thread_id
        LEFT JOIN branch_commits ON branch_commits.branch_id = findings.branch_id AND commit_id = head_commit
      WHERE ${condition} ORDER BY findings.id DESC`;
    return this.database.all(sql, ...values);
  }

  #selectChanges(condition: string, value: number): Change[] {
    const sql = `
      SELECT changes.id, finding_id AS findingId, kind, series_id AS seriesId, search_id AS bisectionId, job_id AS jobId,
             result AS "result:json", changes.base_commit AS baseCommit, changes.head_commit AS headCommit, regained,
             recovered_commit AS recoveredCommit, told
      FROM changes JOIN findings ON findings.id = finding_id WHERE ${condition} ORDER BY changes.id`;
    return this.database.all(sql, value);
  }
}
