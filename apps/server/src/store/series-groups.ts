import type { Database } from './database.js';
import { type Environment, GROUP_COLUMNS, GROUP_TABLES, type SeriesGroup, type SeriesName } from './history.js';

/** That a job measured a commit, and under what conditions. */
export interface Measurement extends Environment {
  commit: string;
  position: number | null;
  jobId: number;
  /** Null when it was measured alone, or only as another's base. */
  baseCommit: string | null;
}

export interface MeasuredPoint {
  value: number;
  measured: number;
  /** As `value`, but the paired ratios carry it across marks, so any two levels of a series can be compared. */
  level: number;
  error: number;
}

/** A series, with how far its changes have been accounted for. */
export interface WatchedSeries extends SeriesName {
  id: number;
  /** The metric's own least change that counts. */
  threshold: number | null;
  settledCommit: string;
  settledLevel: number;
  dismissedCommit: string | null;
}

export type Level = [position: number, level: number, error: number];

const SELECT_MEASUREMENT = `
  SELECT commit_id AS "commit", position, job_id AS jobId, base_commit AS baseCommit, cpu, image, benchmark
  FROM measurements JOIN branch_commits ON id = commit_row WHERE track_id = ?1 AND job_id IS NOT NULL`;

/** History as it is written and checked. `History` is for its readers. */
export class SeriesGroups {
  constructor(private readonly database: Database) {}

  ensure(branchId: number, suite: string, machine: string): number {
    const sql = `INSERT INTO tracks (branch_id, suite, machine) VALUES (?, ?, ?)
                 ON CONFLICT DO UPDATE SET news = news RETURNING id`;
    return this.database.value(sql, branchId, suite, machine);
  }

  get(id: number): SeriesGroup {
    return this.database.one(`SELECT tracks.id, ${GROUP_COLUMNS} FROM ${GROUP_TABLES} WHERE tracks.id = ?`, id);
  }

  /** Those with something unchecked, unless a bisection of theirs is under way. */
  due(): (SeriesGroup & { unchecked: number })[] {
    return this.database.all(`
      SELECT tracks.id, news AS unchecked, ${GROUP_COLUMNS} FROM ${GROUP_TABLES} WHERE news > 0
        AND NOT EXISTS (SELECT 1 FROM searches WHERE track_id = tracks.id AND ended_at IS NULL)`);
  }

  /** A check takes away as much as it saw when it began, so that what came in meanwhile is checked too. */
  addUnchecked(id: number, amount: number): void {
    this.database.run('UPDATE tracks SET news = news + ? WHERE id = ?', amount, id);
  }

  ensureSeries(groupId: number, name: SeriesName, threshold: number | null = null): number {
    const sql = `INSERT INTO series (track_id, benchmark, metric, unit, direction, threshold) VALUES (?, ?, ?, ?, ?, ?)
                 ON CONFLICT DO UPDATE SET direction = excluded.direction, threshold = excluded.threshold RETURNING id`;
    const [benchmark = '', metric = '', unit = ''] = [name.benchmark, name.metric, name.unit].map((text) =>
      text.replaceAll('\0', '\uFFFD'),
    );
    return this.database.value(sql, groupId, benchmark, metric, unit, name.direction, threshold);
  }

  /** Those that this server has measured. */
  watched(groupId: number): WatchedSeries[] {
    const sql = `SELECT id, benchmark, metric, unit, direction, threshold, settled_commit AS settledCommit,
                        settled_level AS settledLevel, dismissed_commit AS dismissedCommit
                 FROM series WHERE track_id = ? AND settled_commit IS NOT NULL`;
    return this.database.all(sql, groupId);
  }

  /** With no commit, it is watched afresh from its next point. */
  settle(seriesId: number, commit: string | null, level: number | null): void {
    const sql = 'UPDATE series SET settled_commit = ?, settled_level = ?, dismissed_commit = NULL WHERE id = ?';
    this.database.run(sql, commit, level, seriesId);
  }

  /** Does nothing to a series that is watched already. */
  watchFrom(seriesId: number, commit: string, level: number): void {
    const sql = 'UPDATE series SET settled_commit = ?, settled_level = ? WHERE id = ? AND settled_commit IS NULL';
    this.database.run(sql, commit, level, seriesId);
  }

  dismiss(seriesId: number, commit: string): void {
    this.database.run('UPDATE series SET dismissed_commit = ? WHERE id = ?', commit, seriesId);
  }

  measurement(groupId: number, row: number): Measurement | null {
    return this.database.first(`${SELECT_MEASUREMENT} AND commit_row = ?2`, groupId, row);
  }

  /** The newest on the branch, up to a position. */
  lastMeasurement(groupId: number, upTo = 2 ** 50): Measurement | null {
    return this.database.first(
      `${SELECT_MEASUREMENT} AND position <= ?2 ORDER BY position DESC LIMIT 1`,
      groupId,
      upTo,
    );
  }

  /** A commit keeps its first measurement, since later points are reckoned from it. Only an imported one gives way. */
  addMeasurement(groupId: number, row: number, one: Omit<Measurement, 'commit' | 'position'>): void {
    const sql = `INSERT INTO measurements (track_id, commit_row, job_id, base_commit, cpu, image, benchmark)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE
                 SET job_id = ?3, base_commit = ?4, cpu = ?5, image = ?6, benchmark = ?7 WHERE job_id IS NULL`;
    this.database.run(sql, groupId, row, one.jobId, one.baseCommit, one.cpu, one.image, one.benchmark);
  }

  point(seriesId: number, row: number): MeasuredPoint | null {
    const sql = `SELECT value, measured, level, error FROM points
                 WHERE series_id = ? AND commit_row = ? AND measured IS NOT NULL`;
    return this.database.first(sql, seriesId, row);
  }

  /** The last measured one below a position. */
  pointBefore(seriesId: number, branchId: number, position: number): MeasuredPoint | null {
    const sql = `SELECT value, measured, level, error FROM branch_commits CROSS JOIN points ON series_id = ? AND commit_row = id
                 WHERE branch_id = ? AND position < ? AND measured IS NOT NULL ORDER BY position DESC LIMIT 1`;
    return this.database.first(sql, seriesId, branchId, position);
  }

  /** As `addMeasurement`. */
  addPoint(seriesId: number, row: number, { value, measured, level, error }: MeasuredPoint): void {
    const sql = `INSERT INTO points (series_id, commit_row, value, measured, level, error) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                 ON CONFLICT DO UPDATE SET value = ?3, measured = ?4, level = ?5, error = ?6 WHERE measured IS NULL`;
    this.database.run(sql, seriesId, row, value, measured, level, error);
  }

  /** The newest so many measured points within two positions, oldest first. */
  levels(seriesId: number, branchId: number, range: { from: number; to: number; last: number }): Level[] {
    const sql = `SELECT position, level, error FROM branch_commits CROSS JOIN points ON series_id = ? AND commit_row = id
                 WHERE branch_id = ? AND position BETWEEN ? AND ? AND level IS NOT NULL ORDER BY position DESC LIMIT ?`;
    return this.database.tuples<Level>(sql, seriesId, branchId, range.from, range.to, range.last).reverse();
  }
}
