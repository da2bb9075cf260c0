import { FIRST_IMPORTED, FIRST_PLACED } from './branches.js';
import type { Database } from './database.js';
import type { SeriesName } from './history.js';

/** The series that differ only in their machine. */
export interface ChartName extends SeriesName {
  /** That of any of them. */
  id: number;
  branchId: number;
  branch: string;
  suite: string;
}

export interface ChartSeries {
  id: number;
  groupId: number;
  branchId: number;
  machine: string;
}

/** Positions, with both ends. */
export type Range = [from: number, to: number];

export type ChartPoint = [
  position: number,
  commit: string,
  title: string,
  at: number | null,
  value: number,
  isImported: number,
];

export type ChartSpan = Record<'low' | 'mean' | 'high', number>;

const NAME_COLUMNS = 'branch_id AS branchId, name AS branch, suite, benchmark, metric, unit, direction';
const SERIES_TABLES = 'series JOIN tracks ON tracks.id = track_id JOIN branches ON branches.id = branch_id';
// CROSS JOIN makes SQLite walk the commits by their index, so that the work depends on the range alone.
const POINTS_IN_RANGE = `branch_commits AS c CROSS JOIN points ON series_id = ?1 AND commit_row = c.id
                         WHERE branch_id = ?2 AND position BETWEEN ?3 AND ?4`;

/** History as the pages draw it. */
export class Charts {
  constructor(private readonly database: Database) {}

  branches(repositoryId: number): string[] {
    const sql = `SELECT name FROM branches WHERE repository_id = ?
                 AND EXISTS (SELECT 1 FROM tracks JOIN series ON track_id = tracks.id WHERE branch_id = branches.id)
                 ORDER BY name`;
    return this.database.column(sql, repositoryId);
  }

  /** Those whose suite, benchmark and metric hold all of the words. Time comes before other metrics. */
  list(repositoryId: number, branch: string, words: string[], offset: number, limit: number): [ChartName[], number] {
    const matching = `
      SELECT min(series.id) AS id, ${NAME_COLUMNS} FROM ${SERIES_TABLES} WHERE repository_id = ? AND name = ?
        AND NOT EXISTS (SELECT 1 FROM json_each(?) AS word
                        WHERE instr(lower(suite || ' ' || benchmark || ' ' || metric), lower(word.value)) = 0)
      GROUP BY suite, benchmark, metric, unit`;
    const values = [repositoryId, branch, words];
    const page = `${matching} ORDER BY suite, benchmark, metric != 'time', metric, unit LIMIT ? OFFSET ?`;
    const { count } = this.database.one<{ count: number }>(`SELECT count(*) AS count FROM (${matching})`, ...values);
    return [this.database.all(page, ...values, limit, offset), count];
  }

  /** Null for a series of another repository. */
  find(repositoryId: number, seriesId: number): (ChartName & { machine: string }) | null {
    const sql = `SELECT series.id, machine, ${NAME_COLUMNS} FROM ${SERIES_TABLES} WHERE repository_id = ? AND series.id = ?`;
    return this.database.first(sql, repositoryId, seriesId);
  }

  seriesOf({ branchId, suite, benchmark, metric, unit }: ChartName): ChartSeries[] {
    const sql = `SELECT series.id, track_id AS groupId, branch_id AS branchId, machine
                 FROM tracks JOIN series ON track_id = tracks.id
                 WHERE branch_id = ? AND suite = ? AND benchmark = ? AND metric = ? AND unit = ? ORDER BY machine`;
    return this.database.all(sql, branchId, suite, benchmark, metric, unit);
  }

  /** The stretches of a branch's positions, oldest first: what was imported, and what git has placed. */
  stretches(branchId: number): Range[] {
    const within = 'FROM branch_commits WHERE branch_id = ?1 AND position BETWEEN ?2 AND ?3';
    const sql = `SELECT (SELECT min(position) ${within}), (SELECT max(position) ${within})`;
    const bounds: Range[] = [
      [FIRST_IMPORTED, FIRST_PLACED - 1],
      [FIRST_PLACED, Number.MAX_SAFE_INTEGER],
    ];
    return bounds
      .flatMap((range) => this.database.tuples<Range | [null, null]>(sql, branchId, ...range))
      .filter((stretch) => stretch[0] !== null);
  }

  /** The positions of the newest so many points, newest first. */
  lastPositions({ id, branchId }: ChartSeries, range: Range, count: number): number[] {
    const sql = `SELECT position FROM ${POINTS_IN_RANGE} ORDER BY position DESC LIMIT ?5`;
    return this.database.tuples<[number]>(sql, id, branchId, ...range, count).flat();
  }

  /** The oldest so many. */
  points({ id, branchId }: ChartSeries, range: Range, count: number): ChartPoint[] {
    const sql = `SELECT position, commit_id, title, at, value, measured IS NULL FROM ${POINTS_IN_RANGE}
                 ORDER BY position LIMIT ?5`;
    return this.database.tuples(sql, id, branchId, ...range, count);
  }

  /** Null where the range has no point. */
  span({ id, branchId }: ChartSeries, range: Range): ChartSpan | null {
    const sql = `SELECT min(value) AS low, avg(value) AS mean, max(value) AS high FROM ${POINTS_IN_RANGE}
                 HAVING low IS NOT NULL`;
    return this.database.first(sql, id, branchId, ...range);
  }
}
