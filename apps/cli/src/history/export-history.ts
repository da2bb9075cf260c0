import { InputError } from '@perfbot/contracts';
import { writeHistoryCsv, writeHistoryJson } from '@perfbot/history/import-export';
import type { CommitFacts, Series, Store } from '@perfbot/server/store';
import { spellControls } from '../read/render-reading.js';
import type { Environment } from '../settings/environment.js';
import { withRepository } from './with-repository.js';

interface Flags {
  repo?: string;
  branch?: string;
  suite?: string;
  machine?: string;
  json?: boolean;
}

export function exportHistory(flags: Flags, env: Environment): void {
  const history = withRepository(env, flags.repo, (store, { id, owner, name, defaultBranch }) => {
    const branch = flags.branch ?? defaultBranch;
    let series = store.history.seriesOf(id).filter(({ latest }) => latest !== null);
    if (series.length === 0) throw new InputError(`${owner}/${name} has no history yet.`);
    for (const [key, wanted] of [
      ['branch', branch],
      ['suite', flags.suite],
      ['machine', flags.machine],
    ] as const) {
      const known = [...new Set(series.map((one) => one[key]))];
      if (wanted === undefined) continue;
      if (!known.includes(wanted)) {
        throw new InputError(
          spellControls(`There is no history of the ${key} ${wanted}, only of ${known.join(', ')}.`),
        );
      }
      series = series.filter((one) => one[key] === wanted);
    }
    return { repository: `${owner}/${name}`, branch, ...gather(store, series) };
  });
  // A reader such as `head` may leave early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  process.stdout.write(flags.json ? writeHistoryJson(history) : writeHistoryCsv(history));
}

function gather(store: Store, chosen: Series[]): Parameters<typeof writeHistoryJson>[0] {
  const known = new Map<string, CommitFacts & { position: number }>();
  const columns = chosen.map((series) => {
    const points = store.history.points(series);
    for (const { commit, title, at, position } of points) known.set(commit, { commit, title, at, position });
    return new Map(points.map(({ commit, value }) => [commit, value]));
  });
  const commits = [...known.values()].sort((one, other) => one.position - other.position);
  const groupIds = new Set(chosen.map(({ groupId }) => groupId));
  const marks = new Map([...groupIds].map((id) => [id, store.history.marks(id)]));
  const series = chosen.map(({ benchmark, metric, unit, direction, suite, machine, groupId }, column) => ({
    ...{ benchmark, metric, unit, direction, suite, machine },
    marks: marks.get(groupId)?.map(({ commit, changed }) => ({ commit, changed })),
    values: commits.map(({ commit }) => columns[column]?.get(commit) ?? null),
  }));
  return { commits, series };
}
