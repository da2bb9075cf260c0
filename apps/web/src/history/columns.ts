import type { Chart, Point, Span } from '@perfbot/contracts/api';

/** One place on the x axis: a commit, or a span of them, with each series' value there. */
export interface Column {
  index: number;
  point: Omit<Point, 'value'> | null;
  span: Span | null;
  /** For each series. Around a point, the three are one. */
  values: (Pick<Span, 'low' | 'mean' | 'high'> | null)[];
}

export function columnsOf({ series }: Chart): Column[] {
  const columns = new Map<number, Column>();
  const valuesAt = (index: number, point: Column['point'], span: Span | null): Column['values'] => {
    const column = columns.get(index) ?? { index, point, span, values: series.map(() => null) };
    columns.set(index, column);
    return column.values;
  };
  for (const [place, { points, spans }] of series.entries()) {
    for (const point of points) {
      valuesAt(point.index, point, null)[place] = { low: point.value, mean: point.value, high: point.value };
    }
    for (const span of spans) valuesAt((span.from + span.to) / 2, null, span)[place] = span;
  }
  // A culprit with no point of its own must be within the cursor's reach too.
  for (const { changes, spans } of series) {
    for (const { index, commit, title } of spans.length > 0 ? [] : changes)
      valuesAt(index, { index, commit, title, at: null }, null);
  }
  return [...columns.values()].sort((a, b) => a.index - b.index);
}

export type Range = { from: number; to: number };

const LEAST_COMMITS = 5;

/** A range of that many commits around an index, moved to lie within the branch. */
export function rangeAround(middle: number, commits: number, { commitCount }: Pick<Chart, 'commitCount'>): Range {
  const width = Math.min(commitCount, Math.max(LEAST_COMMITS, Math.round(commits)));
  const from = Math.max(0, Math.min(commitCount - width, Math.round(middle - (width - 1) / 2)));
  return { from, to: Math.max(from, from + width - 1) };
}
