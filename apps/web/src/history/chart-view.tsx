import type { ChangePoint, Chart, Repository } from '@perfbot/contracts/api';
import { amountFormatter, formatCount, visibleLine } from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Commit, formatDate } from '../parts/text.js';
import { changeUrl, commitUrl } from '../urls.js';
import { ChartEvents } from './chart-events.js';
import { type Column, columnsOf, type Range, rangeAround } from './columns.js';
import { drawPlot, type Plot, SERIES_COLOURS } from './draw-plot.js';

interface Props {
  repository: Repository;
  chart: Chart;
  onZoom(range: Range): void;
}

/** The plot, what lies under its cursor, and what happened within its range. */
export function ChartView({ repository, chart, onZoom }: Props): VNode {
  const columns = useMemo(() => columnsOf(chart), [chart]);
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<Plot | null>(null);
  const [pointed, setPointed] = useState<Column | null>(null);
  const [hidden, setHidden] = useState<number[]>([]);
  const found = pointed ? columns.findIndex(({ index }) => index >= pointed.index) : -1;
  const place = found === -1 ? columns.length - 1 : found;
  const column = columns[place];
  const width = chart.to - chart.from + 1;

  /** A commit opens, and a span of them is zoomed into. */
  function enter({ point, span, index }: Column): void {
    const url = point && commitUrl(repository, point.commit);
    if (url) location.assign(url);
    else if (span) onZoom(rangeAround(index, Math.max(200, span.to - span.from + 1), chart));
  }

  useLayoutEffect(() => {
    if (!holder.current || columns.length === 0) return undefined;
    const onSelect = (from: number, to: number): void => onZoom(rangeAround((from + to) / 2, to - from + 1, chart));
    const urlOf = (change: ChangePoint): string | null => changeUrl(repository, change);
    const input = { chart, columns, hidden, urlOf, onPoint: setPointed, onClick: enter, onSelect };
    plot.current = drawPlot(holder.current, input);
    return plot.current.destroy;
  }, [chart, hidden]);

  if (!column) return <p class="muted">No commit in this range has a result.</p>;

  const onKeyDown = (event: KeyboardEvent): void => {
    const move = (to: number) => (): void => plot.current?.pointAt(Math.max(0, Math.min(columns.length - 1, to)));
    const zoom = (factor: number) => (): void => onZoom(rangeAround(column.index, width * factor, chart));
    const actions: Record<string, () => void> = {
      ArrowLeft: move(place - 1),
      ArrowRight: move(place + 1),
      PageUp: move(place - 20),
      PageDown: move(place + 20),
      Home: move(0),
      End: move(columns.length - 1),
      Enter: () => enter(column),
      '+': zoom(0.5),
      '=': zoom(0.5),
      '-': zoom(2),
    };
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actions[event.key];
    if (action) event.preventDefault();
    action?.();
  };
  const { point, span, values } = column;
  const amounts = values.map((value) => (value ? amountFormatter([value.mean], chart.unit)(value.mean) : '–'));
  const title = point
    ? visibleLine(point.title)
    : `The mean of ${formatCount(span ? span.to - span.from + 1 : 0)} commits`;
  const toggle = (id: number): void =>
    setHidden(hidden.includes(id) ? hidden.filter((one) => one !== id) : [...hidden, id]);
  return (
    <>
      <div
        ref={holder}
        class="plot"
        role="slider"
        tabIndex={0}
        aria-label={`Commit in the chart of ${visibleLine(chart.benchmark)}`}
        aria-valuemin={0}
        aria-valuemax={columns.length - 1}
        aria-valuenow={place}
        aria-valuetext={`${point?.commit.slice(0, 7) ?? ''} ${title}: ${amounts.join(', ')}`}
        onKeyDown={onKeyDown}
      />
      <div class="readout small">
        <p>
          {point && <Commit repository={repository} commit={point.commit} />} <bdi>{title}</bdi>{' '}
          <span class="muted">{span ? 'with their range shaded' : point?.at && formatDate(point.at)}</span>
        </p>
        {chart.series.map(({ id, machine }, at) => (
          <button key={id} type="button" aria-pressed={!hidden.includes(id)} onClick={() => toggle(id)}>
            <i style={{ background: `var(--series-${at % SERIES_COLOURS})` }} />
            <bdi>{visibleLine(machine)}</bdi> <strong>{amounts[at]}</strong>
          </button>
        ))}
      </div>
      <ChartEvents repository={repository} series={chart.series.filter(({ id }) => !hidden.includes(id))} />
    </>
  );
}
