import type { Regression } from '@perfbot/contracts/api';
import type { Finding, Store } from '../../store/index.js';
import { HttpError } from '../http-error.js';
import type { Handlers } from './handler.js';
import { readChart } from './read-chart.js';
import { chartNameView, toTime } from './views.js';

const CHARTS_PER_PAGE = 20;
const MAX_REGRESSIONS = 50;
const MAX_CHANGES = 10;

export const historyHandlers: Handlers<'listCharts' | 'getChart' | 'listRegressions'> = {
  async listCharts({ access, store }, { branch: wanted, search = '', offset = 0, ...name }, readers) {
    const { id, defaultBranch } = await access.require(readers, name);
    const branches = store.charts.branches(id);
    const branch = wanted ?? (branches.includes(defaultBranch) ? defaultBranch : (branches[0] ?? null));
    const [charts, count] = store.charts.list(id, branch ?? '', search.match(/\S+/g) ?? [], offset, CHARTS_PER_PAGE);
    return { branches, branch, charts: charts.map(chartNameView), count };
  },

  async getChart({ access, store }, { id, from, to, ...name }, readers) {
    const repository = await access.require(readers, name);
    const chart = store.charts.find(repository.id, id);
    if (!chart) throw new HttpError(404, 'This repository has no such series.');
    if (from !== undefined && to !== undefined && from > to) throw new HttpError(400, '`from` is greater than `to`.');
    return readChart(store, chart, { from, to });
  },

  async listRegressions({ access, store }, name, readers) {
    const open = store.findings.openRegressions((await access.require(readers, name)).id);
    const regressions = open.slice(0, MAX_REGRESSIONS).map((finding) => regressionView(store, finding));
    return { regressions, count: open.length };
  },
};

function regressionView(store: Store, finding: Finding): Regression {
  const { id, branch, baseCommit, headCommit, title, pull, issueNumber, issueUrl } = finding;
  const standing = store.findings.changesOf(id).filter(({ recoveredCommit }) => recoveredCommit === null);
  return {
    id,
    branch,
    baseCommit,
    headCommit,
    title,
    isNarrowed: finding.doubt === null,
    foundAt: toTime(finding.foundAt),
    pull,
    issue: issueNumber === null || issueUrl === null ? null : { number: issueNumber, url: issueUrl },
    changes: standing.slice(0, MAX_CHANGES).flatMap(({ seriesId, result }) => {
      const chart = store.charts.find(finding.repositoryId, seriesId);
      return chart ? [{ chart: chartNameView(chart), machine: chart.machine, result }] : [];
    }),
    changeCount: standing.length,
  };
}
