import { setImmediate as nextTurn } from 'node:timers/promises';
import type * as api from '@perfbot/contracts/api';
import { detectChanges } from '@perfbot/history';
import type { ChartName, ChartPoint, ChartSeries, Range, Store } from '../../store/index.js';
import { CommitAxis } from './commit-axis.js';
import { chartNameView, toOptionalTime } from './views.js';

const MAX_POINTS = 1000;
const RECENT_POINTS = 300;
const SPANS = 400;
/** Webhooks and workers must not wait for a chart of a million points. */
const TURN_MS = 20;

interface View {
  store: Store;
  axis: CommitAxis;
  from: number;
  to: number;
}

/** With no range, it is the newest points. A range with too few for a line is widened to the nearest ones. */
export async function readChart(
  store: Store,
  name: ChartName,
  range: { from?: number; to?: number },
): Promise<api.Chart> {
  const all = store.charts.seriesOf(name);
  const axis = new CommitAxis(store.charts.stretches(name.branchId));
  const last = Math.max(0, axis.length - 1);
  let [from, to] = [Math.min(range.from ?? 0, last), Math.min(range.to ?? last, last)];
  if (range.from === undefined) {
    const newest = all.flatMap((series) => store.charts.lastPositions(series, axis.range(0, to), RECENT_POINTS));
    const recent = [...new Set(newest)].sort((a, b) => b - a).slice(0, RECENT_POINTS);
    if (recent.length > 0) [from, to] = [axis.indexOf(Math.min(...recent)), axis.indexOf(Math.max(...recent))];
  } else [from, to] = widened(store, all, axis, [from, to]);
  const view = { store, axis, from, to };
  const rows = all.map((series) => store.charts.points(series, axis.range(from, to), MAX_POINTS + 1));
  const isCrowded = rows.some((points) => points.length > MAX_POINTS);

  const series: api.Series[] = [];
  for (const [place, one] of all.entries()) {
    const points = isCrowded ? [] : (rows[place] ?? []);
    series.push({
      id: one.id,
      machine: one.machine,
      points: points.map(([position, commit, title, at, value]) => {
        return { index: axis.indexOf(position), commit, title, at: toOptionalTime(at), value };
      }),
      spans: isCrowded ? await spansOf(view, one) : [],
      changes: [...detectedChanges(view, name, points), ...confirmedChanges(view, one)].sort(
        (a, b) => a.index - b.index,
      ),
      marks: store.history
        .marks(one.groupId, axis.range(from, to))
        .map(({ position, changed }) => ({ index: axis.indexOf(position), changed })),
    });
  }
  return { ...chartNameView(name), from, to, commitCount: axis.length, series };
}

function widened({ charts }: Store, all: ChartSeries[], axis: CommitAxis, [from, to]: Range): Range {
  const [first, last] = axis.range(from, to);
  if (all.some((series) => charts.lastPositions(series, [first, last], 2).length === 2)) return [from, to];
  const before = all.flatMap((series) => charts.lastPositions(series, [axis.positionOf(0), first - 1], 1));
  const after = all.flatMap((series) => charts.points(series, [last + 1, Number.MAX_SAFE_INTEGER], 1));
  return [
    before.length > 0 ? axis.indexOf(Math.max(...before)) : from,
    after.length > 0 ? axis.indexOf(Math.min(...after.map(([position]) => position))) : to,
  ];
}

/** Each keeps its lowest and highest value, so that no spike is lost. */
async function spansOf({ store, axis, from, to }: View, series: ChartSeries): Promise<api.Span[]> {
  const width = Math.ceil((to - from + 1) / SPANS);
  const spans: api.Span[] = [];
  let turnBegan = performance.now();
  for (let start = from; start <= to; start += width) {
    const end = Math.min(to, start + width - 1);
    const span = store.charts.span(series, axis.range(start, end));
    if (span) spans.push({ from: start, to: end, ...span });
    if (performance.now() - turnBegan > TURN_MS) turnBegan = await nextTurn().then(() => performance.now());
  }
  return spans;
}

function confirmedChanges({ store, axis, from, to }: View, series: ChartSeries): api.ChangePoint[] {
  return store.findings
    .changesOfSeries(series.id)
    .flatMap(({ findingId, baseCommit, headCommit: commit, kind, result }) => {
      const { position = null, title = '' } = store.branches.find(series.branchId, commit) ?? {};
      const index = position === null ? -1 : axis.indexOf(position);
      if (index < from || index > to) return [];
      const { issueUrl } = store.findings.get(findingId);
      const isNarrowed = store.branches.positionOf(series.branchId, baseCommit) === (position ?? 0) - 1;
      const rangeStart = isNarrowed ? null : baseCommit;
      return [{ index, commit, title, rangeStart, kind, ratio: result.ratio, isConfirmed: true, issueUrl }];
    });
}

/** Only in imported points. What this server measured, it has also checked, and may have found to be noise. */
function detectedChanges({ axis }: View, { direction }: ChartName, points: ChartPoint[]): api.ChangePoint[] {
  const imported = points.filter(([, , , , , isImported]) => isImported);
  return detectChanges(imported.map(([, , , , value]) => value)).flatMap(({ index, before, after, ratio }) => {
    const point = imported[index];
    if (!point) return [];
    const [position, commit, title] = point;
    const kind = after > before === (direction === 'smaller') ? 'regression' : 'improvement';
    return [
      {
        index: axis.indexOf(position),
        commit,
        title,
        rangeStart: null,
        kind,
        ratio,
        isConfirmed: false,
        issueUrl: null,
      },
    ];
  });
}
