import { randomBytes } from 'node:crypto';
import type { Progress } from '@perfbot/contracts/worker';
import type { Database } from './database.js';
import { IS_OF_PERSON, type Origin, RUN_IS_OF_THREAD, type Run } from './runs.js';

/**
 *     queued ──offer──▶ offered ──claim──▶ running ──▶ done
 *        ▲                 │                  │
 *        └─────requeue─────┴──────────────────┘        Any of the three may end in another way.
 */
export type JobState = 'queued' | 'offered' | 'running' | JobEnd;
export type JobEnd = 'done' | 'failed' | 'cancelled' | 'superseded';

export interface Job {
  id: number;
  runId: number;
  repositoryId: number;
  origin: Origin;
  branch: string | null;
  pull: number | null;
  /** The last of the commits that it measures. */
  head: string;
  /** Null when it started by itself. */
  requester: string | null;
  isBackground: boolean;
  /** Null for the snippet. */
  suite: string | null;
  /** Empty for any worker. */
  target: string[];
  /** The unguessable part of the addresses of its log and zip. */
  link: string;
  state: JobState;
  worker: string | null;
  /** How often it has been claimed. */
  attempt: number;
  /** How often a worker has lost it. */
  losses: number;
  progress: Progress | null;
  /** Since when no worker for its target has been there. */
  unservedSince: number | null;
  startedAt: number | null;
  /** When it was offered, or when its worker last spoke of it. */
  heardAt: number | null;
  endedAt: number | null;
}

const AS_JSON = `json_object(
  'id', jobs.id, 'runId', run_id, 'repositoryId', repository_id, 'origin', origin, 'branch', branch, 'pull', pull,
  'head', head_commit, 'requester', requester, 'isBackground', json(iif(is_background, 'true', 'false')),
  'suite', suite, 'target', json(target), 'link', link, 'state', state, 'worker', worker, 'attempt', attempt,
  'losses', losses, 'progress', json(progress), 'unservedSince', unserved_since, 'startedAt', started_at,
  'heardAt', heard_at, 'endedAt', ended_at)`;

const IN_LIST = 'IN (SELECT value FROM json_each(?))';

/** The id, and all that can change before a job ends. */
const VERSION = `format('%d %s %s %d %d %d %d %s', id, state, worker, attempt, losses, unserved_since, heard_at, progress)`;

export class Jobs {
  /** By version. Most of a long queue is the same from one look to the next. */
  #unfinished = new Map<string, Job>();

  constructor(private readonly database: Database) {}

  add(runId: number, suite: string | null, target: string[]): Job {
    const link = randomBytes(20).toString('hex');
    return this.get(this.database.insert('jobs', { run_id: runId, suite, target, link, state: 'queued' }));
  }

  get(id: number): Job {
    const job = this.find(id);
    if (!job) throw new Error(`There is no job ${id}.`);
    return job;
  }

  find(id: number): Job | null {
    return this.#select('jobs.id = ?', id)[0] ?? null;
  }

  findByLink(link: string): Job | null {
    return this.#select('link = ?', link)[0] ?? null;
  }

  ofRun(runId: number): Job[] {
    return this.#select('run_id = ?', runId);
  }

  /** Oldest first, as are all lists of jobs. */
  unfinished(): Job[] {
    const sql = `SELECT json_group_array(${VERSION}) FROM (SELECT * FROM jobs WHERE ended_at IS NULL ORDER BY id)`;
    const versions: string[] = JSON.parse(this.database.value<string>(sql));
    const known = this.#unfinished;
    const changed = versions.filter((version) => !known.has(version));
    const ids = changed.map((version) => Number.parseInt(version, 10));
    const read = this.#select(`jobs.id ${IN_LIST}`, ids);
    for (const [index, job] of read.entries()) known.set(changed[index] ?? '', job);
    this.#unfinished = new Map(versions.map((version) => [version, known.get(version) as Job]));
    return [...this.#unfinished.values()];
  }

  heldBy(worker: string): Job[] {
    return this.#select('ended_at IS NULL AND worker = ?', worker);
  }

  /** Those that had been asked for at that time. */
  unfinishedOfThread(threadId: number, writtenBy: number): Job[] {
    return this.#select(`ended_at IS NULL AND ${RUN_IS_OF_THREAD} AND written_at <= ?2`, threadId, writtenBy);
  }

  /** Those that had been asked for at that time, from any thread. */
  unfinishedOfPull(repositoryId: number, pull: number, writtenBy: number): Job[] {
    const condition = 'ended_at IS NULL AND repository_id = ? AND pull = ? AND written_at <= ?';
    return this.#select(condition, repositoryId, pull, writtenBy);
  }

  /** Those that started by themselves. */
  unfinishedAutomatic(repositoryId: number): Job[] {
    return this.#select('ended_at IS NULL AND repository_id = ? AND requester IS NULL', repositoryId);
  }

  /** The suites that have run, or are about to, on a commit for the same reason as this run. */
  suitesStartedLike(run: Pick<Run, 'repository' | 'origin' | 'branch' | 'pull'>, head: string): string[] {
    const sql = `SELECT DISTINCT suite FROM jobs JOIN runs ON runs.id = run_id
                 WHERE repository_id = ? AND head_commit = ? AND origin = ? AND branch IS ? AND pull IS ?
                   AND state NOT IN ('cancelled', 'superseded')`;
    const rows = this.database.all<{ suite: string }>(sql, run.repository.id, head, run.origin, run.branch, run.pull);
    return rows.map((row) => row.suite);
  }

  wasPushed(repositoryId: number, branch: string, head: string): boolean {
    const sql = "SELECT 1 FROM runs WHERE repository_id = ? AND head_commit = ? AND origin = 'push' AND branch = ?";
    return this.database.first(sql, repositoryId, head, branch) !== null;
  }

  /** The commit of a suite's last scheduled run that gave a result. */
  lastScheduledCommit(repositoryId: number, suite: string): string | null {
    const sql = `SELECT head_commit AS head FROM runs JOIN jobs ON runs.id = run_id
                 WHERE repository_id = ? AND origin = 'schedule' AND requester IS NULL AND suite = ? AND state = 'done'
                 ORDER BY runs.id DESC LIMIT 1`;
    return this.database.value(sql, repositoryId, suite);
  }

  /** Those of the last worker to claim it, which may be long gone. */
  workerTagSets(id: number): string[][] {
    const sql = "SELECT coalesce(worker_tag_sets, '[]') AS tagSets FROM jobs WHERE id = ?";
    return JSON.parse(this.database.one<{ tagSets: string }>(sql, id).tagSets);
  }

  /** How many earlier jobs had the same commit, suite and target, for the same kind of reason. */
  countEarlierLike({ id, repositoryId, head, origin, suite, target }: Job): number {
    const sql = `SELECT count(*) FROM jobs JOIN runs ON runs.id = run_id
                 WHERE repository_id = ? AND head_commit = ? AND origin = ? AND suite IS ? AND target = ? AND jobs.id < ?`;
    return this.database.value(sql, repositoryId, head, origin, suite, target, id);
  }

  countUnfinishedOf(forge: string, requester: string): number {
    const sql = `SELECT count(*) FROM jobs JOIN runs ON runs.id = run_id WHERE ended_at IS NULL AND ${IS_OF_PERSON}`;
    return this.database.value(sql, forge, requester);
  }

  /** How long the latest jobs with a result took. */
  recentDurations(count: number): { repositoryId: number; suite: string | null; seconds: number }[] {
    const sql = `SELECT repository_id AS repositoryId, suite, (ended_at - started_at) / 1000.0 AS seconds
                 FROM jobs JOIN runs ON runs.id = run_id WHERE state = 'done' ORDER BY jobs.id DESC LIMIT ?`;
    return this.database.all(sql, count);
  }

  offer(id: number, worker: string, now: number): void {
    const sql = "UPDATE jobs SET state = 'offered', worker = ?, heard_at = ? WHERE id = ? AND state = 'queued'";
    this.database.run(sql, worker, now, id);
  }

  /** False unless the job is on offer to this worker. */
  claim(id: number, worker: string, now: number): boolean {
    const sql = `UPDATE jobs SET state = 'running', attempt = attempt + 1, started_at = ?1, heard_at = ?1,
                   worker_tag_sets = (SELECT tag_sets FROM workers WHERE name = ?3 UNION SELECT tag_sets FROM machines WHERE name = ?3)
                 WHERE id = ?2 AND state = 'offered' AND worker = ?3`;
    return this.database.run(sql, now, id, worker) > 0;
  }

  hear(id: number, progress: Progress | null, now: number): void {
    const sql = 'UPDATE jobs SET progress = ?, heard_at = ? WHERE id = ?';
    this.database.run(sql, progress, now, id);
  }

  requeue(id: number, { wasLost }: { wasLost: boolean }): void {
    const sql = `UPDATE jobs SET state = 'queued', worker = NULL, progress = NULL, started_at = NULL, losses = losses + ?
                 WHERE id = ? AND ended_at IS NULL`;
    this.database.run(sql, wasLost, id);
  }

  setUnservedSince(ids: number[], since: number | null): void {
    this.database.run(`UPDATE jobs SET unserved_since = ? WHERE id ${IN_LIST}`, since, ids);
  }

  /** False when it has ended already. */
  end(id: number, state: JobEnd, now: number): boolean {
    const sql = 'UPDATE jobs SET state = ?, ended_at = ?, progress = NULL WHERE id = ? AND ended_at IS NULL';
    return this.database.run(sql, state, now, id) > 0;
  }

  /** One text for each row is several times as quick to get from the driver as twenty columns. */
  #select(condition: string, ...values: (string | number | number[])[]): Job[] {
    const sql = `SELECT ${AS_JSON} FROM jobs JOIN runs ON runs.id = run_id WHERE ${condition} ORDER BY jobs.id`;
    return this.database.tuples<[string]>(sql, ...values).map(([json]) => JSON.parse(json));
  }
}
