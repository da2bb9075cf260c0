import { Branches, type CommitFacts, FIRST_IMPORTED, FIRST_PLACED } from './branches.js';
import type { Database } from './database.js';
import type { SeriesName } from './history.js';
import { SeriesGroups } from './series-groups.js';

export interface ImportedHistory {
  branch: string;
  /** Oldest first. Each `commit` is a hash, which may be abbreviated, or any other label. */
  commits: CommitFacts[];
  series: (SeriesName & {
    suite: string;
    machine: string;
    /** One for each of `commits`, with null where it has none. */
    values: (number | null)[];
  })[];
}

export interface ImportCount {
  /** They replace what was imported before for the same commits. */
  stored: number;
  /** Left out, because this server has measured them itself. */
  measured: number;
}

export function importHistory(database: Database, repositoryId: number, imported: ImportedHistory): ImportCount {
  const seriesGroups = new SeriesGroups(database);
  const branchId = new Branches(database).ensure(repositoryId, imported.branch);
  const rows = placeCommits(database, branchId, imported.commits);
  const count = { stored: 0, measured: 0 };
  const rowsOfGroup = new Map<number, Set<number>>();
  for (const { suite, machine, values, ...name } of imported.series) {
    const groupId = seriesGroups.ensure(branchId, suite, machine);
    const points = new Map(
      rows.flatMap((row, index) => (Number.isFinite(values[index]) ? [[row, values[index]]] : [])),
    );
    const stored = database.run(
      `INSERT INTO points (series_id, commit_row, value) SELECT ?, one.value ->> 0, one.value ->> 1 FROM json_each(?) AS one
       WHERE true ON CONFLICT DO UPDATE SET value = excluded.value WHERE measured IS NULL`,
      seriesGroups.ensureSeries(groupId, name),
      JSON.stringify([...points]),
    );
    count.stored += stored;
    count.measured += points.size - stored;
    const ofGroup = rowsOfGroup.get(groupId) ?? new Set();
    for (const row of points.keys()) ofGroup.add(row);
    rowsOfGroup.set(groupId, ofGroup);
  }
  for (const [groupId, ofGroup] of rowsOfGroup) {
    const sql = 'INSERT OR IGNORE INTO measurements (track_id, commit_row) SELECT ?, value FROM json_each(?)';
    database.run(sql, groupId, JSON.stringify([...ofGroup]));
  }
  return count;
}

/** Commits that git has placed stay where they are. The rest are merged with those of earlier imports. */
function placeCommits(database: Database, branchId: number, commits: CommitFacts[]): number[] {
  const branches = new Branches(database);
  const earlier = branches.between(branchId, FIRST_IMPORTED, FIRST_PLACED - 1);
  const isEarlier = new Set(earlier.map(({ commit }) => commit));
  const named = commits.map((facts) => ({ ...facts, commit: fullHash(database, branchId, facts.commit) }));
  const loose = named.filter(({ commit }) => isEarlier.has(commit) || !branches.find(branchId, commit));

  // A new commit goes just before the next one of its file that is known.
  const before = new Map<string, CommitFacts[]>();
  let waiting: CommitFacts[] = [];
  for (const facts of new Map(loose.map((one) => [one.commit, one])).values()) {
    if (isEarlier.has(facts.commit)) {
      before.set(facts.commit, waiting);
      waiting = [];
    } else waiting.push(facts);
  }
  const merged = earlier.flatMap((one) => [...(before.get(one.commit) ?? []), one]);
  // Of two files with no commit in common, only the dates tell which came first.
  const isOlder = before.size === 0 && (waiting.at(-1)?.at ?? Infinity) < (merged[0]?.at ?? -Infinity);
  const all = isOlder ? [...waiting, ...merged] : [...merged, ...waiting];
  for (const [index, facts] of all.entries()) branches.place(branchId, facts, FIRST_IMPORTED + index);
  return named.map(({ commit }) => branches.rowOf(branchId, commit));
}

function fullHash(database: Database, branchId: number, label: string): string {
  if (!/^[\da-f]{7,39}$/.test(label)) return label;
  const sql = `SELECT commit_id AS id FROM branch_commits
               WHERE branch_id = ?1 AND commit_id >= ?2 AND commit_id < ?2 || 'g' AND length(commit_id) >= 40 LIMIT 2`;
  const matches = database.all<{ id: string }>(sql, branchId, label);
  return matches.length === 1 && matches[0] ? matches[0].id : label;
}
