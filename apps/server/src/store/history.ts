import { type CommitFacts, FIRST_PLACED } from './branches.js';
import type { Database } from './database.js';

/** One suite's results on one branch and kind of machine. */
export interface SeriesGroup {
  id: number;
  repositoryId: number;
  branchId: number;
  branch: string;
  suite: string;
  /** A target: the system, the architecture, and any other tags that the suite asked for, as in `linux_arm64`. */
  machine: string;
}

export interface SeriesName {
  benchmark: string;
  metric: string;
  unit: string;
  /** Which way is better. */
  direction: 'smaller' | 'bigger';
}

export interface Series extends SeriesName, Omit<SeriesGroup, 'id'> {
  id: number;
  groupId: number;
  /** The value of its newest point. */
  latest: number | null;
}

export interface Point extends CommitFacts {
  /** Orders the commits of a branch, across all of its series. It may be negative, and it may change. */
  position: number;
  /** The anchor's value times the paired ratio, so that the machine's drift cancels. It starts afresh at a mark. */
  value: number;
  /** What the machine gave on the day. Null for an imported point, as are the rest. */
  measured: number | null;
  /** Half the width of the paired ratio's interval, as a share. */
  error: number | null;
  /** Null also for a point that a bisection has measured. */
  jobId: number | null;
}

export type Environment = Record<'cpu' | 'image' | 'benchmark', string>;

/** From this commit on, values can't be compared with earlier ones. `import` is the end of an imported past. */
export interface Mark {
  commit: string;
  position: number;
  changed: (keyof Environment | 'import')[];
}

export const GROUP_COLUMNS = 'repository_id AS repositoryId, branch_id AS branchId, name AS branch, suite, machine';
export const GROUP_TABLES = 'tracks JOIN branches ON branches.id = branch_id';

// CROSS JOIN makes SQLite walk the commits by their index, and so stop at a limit with no sorting.
const SELECT_SERIES = `
  SELECT series.id, track_id AS groupId, ${GROUP_COLUMNS}, benchmark, metric, unit, direction,
         (SELECT value FROM branch_commits AS c CROSS JOIN points ON series_id = series.id AND commit_row = c.id
          WHERE c.branch_id = tracks.branch_id AND position IS NOT NULL ORDER BY position DESC LIMIT 1) AS latest
  FROM ${GROUP_TABLES} JOIN series ON track_id = tracks.id`;

type PointRow = [string, string, number | null, number, number, number | null, number | null, number | null];

/** The results of pushes and schedules, to read. Commits that a forced push took away are left out. */
export class History {
  constructor(private readonly database: Database) {}

  seriesGroups(repositoryId: number): SeriesGroup[] {
    const sql = `SELECT tracks.id, ${GROUP_COLUMNS} FROM ${GROUP_TABLES} WHERE repository_id = ?
                 ORDER BY name, suite, machine`;
    return this.database.all(sql, repositoryId);
  }

  /** All of a repository's, with the machines of one benchmark and metric next to each other. */
  seriesOf(repositoryId: number): Series[] {
    const sql = `${SELECT_SERIES} WHERE repository_id = ? ORDER BY name, suite, benchmark, metric, machine`;
    return this.database.all(sql, repositoryId);
  }

  findSeries(id: number): Series | null {
    return this.database.first(`${SELECT_SERIES} WHERE series.id = ?`, id);
  }

  /** Oldest first. `last` keeps only the newest so many, and `upTo` is the greatest position. */
  points(series: Pick<Series, 'id' | 'groupId' | 'branchId'>, { last = -1, upTo = 2 ** 50 } = {}): Point[] {
    const rows = this.database.tuples<PointRow>(
      `SELECT commit_id, title, at, position, value, measured, error, job_id
       FROM branch_commits AS c CROSS JOIN points ON series_id = ?1 AND points.commit_row = c.id
         LEFT JOIN measurements ON track_id = ?2 AND measurements.commit_row = c.id
       WHERE branch_id = ?3 AND position <= ?4 ORDER BY position DESC LIMIT ?5`,
      series.id,
      series.groupId,
      series.branchId,
      upTo,
      last,
    );
    return rows.reverse().map(([commit, title, at, position, value, measured, error, jobId]) => {
      return { commit, title, at, position, value, measured, error, jobId: measured === null ? null : jobId };
    });
  }

  /** Oldest first, within two positions. They hold for every series of the group. Imported commits are not read. */
  marks(groupId: number, [from, to] = [FIRST_PLACED, Number.MAX_SAFE_INTEGER]): Mark[] {
    if (to < FIRST_PLACED) return [];
    const measured = `branch_commits AS c CROSS JOIN measurements ON track_id = ?1 AND commit_row = c.id
                      WHERE branch_id = (SELECT branch_id FROM tracks WHERE id = ?1)`;
    const start = `coalesce((SELECT position FROM ${measured} AND position < ?2 ORDER BY position DESC LIMIT 1), ?2)`;
    const sql = `
      SELECT * FROM (
        SELECT commit_id, position, cpu != lag(cpu) OVER w AS cpu, image != lag(image) OVER w AS image,
               benchmark != lag(benchmark) OVER w AS benchmark, job_id IS NOT NULL AND lag(job_id IS NULL) OVER w AS import
        FROM ${measured} AND position BETWEEN ${start} AND ?3 WINDOW w AS (ORDER BY position))
      WHERE cpu OR image OR benchmark OR import ORDER BY position`;
    const kinds = ['cpu', 'image', 'benchmark', 'import'] as const;
    return this.database
      .tuples<[string, number, ...(number | null)[]]>(sql, groupId, Math.max(from, FIRST_PLACED), to)
      .map(([commit, position, ...flags]) => ({ commit, position, changed: kinds.filter((_, index) => flags[index]) }));
  }
}
