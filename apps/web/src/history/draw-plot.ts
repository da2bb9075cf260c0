import type { ChangePoint, Chart } from '@perfbot/contracts/api';
import { amountFormatter, formatCount, visibleLine } from '@perfbot/report/wording';
import uPlot from 'uplot';
import type { Column } from './columns.js';
import { placeMarkers } from './markers.js';

export const SERIES_COLOURS = 6;
const HEIGHT = 210;
/** From one commit's label to the next, in pixels. */
const LABEL_SPACE = 76;
const FONT = '11px system-ui, sans-serif';
/** An axis spans at least this share of its values, so that noise doesn't look like a change. */
const LEAST_SPAN = 0.1;

export interface PlotInput {
  chart: Chart;
  columns: Column[];
  /** Ids of series. */
  hidden: number[];
  urlOf(change: ChangePoint): string | null;
  onPoint(column: Column): void;
  onClick(column: Column): void;
  onSelect(from: number, to: number): void;
}

export interface Plot {
  pointAt(place: number): void;
  destroy(): void;
}

/** Read at each drawing, so that the plot follows a change between light and dark. */
const colour = (name: string): string => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

export function drawPlot(holder: HTMLElement, input: PlotInput): Plot {
  const { chart, columns, hidden, urlOf, onPoint, onClick, onSelect } = input;
  const hasSpans = columns.some(({ span }) => span !== null);
  const parts = hasSpans ? (['mean', 'high', 'low'] as const) : (['mean'] as const);
  const lines = chart.series.flatMap(({ id }, place) => {
    const stroke = (): string => colour(`series-${place % SERIES_COLOURS}`);
    return parts.map((part) => ({ part, place, stroke, show: !hidden.includes(id) }));
  });
  const changes = chart.series.flatMap((one) => (hidden.includes(one.id) ? [] : one.changes));
  // A slope would show values for commits that were never measured.
  const paths = hasSpans ? uPlot.paths.linear?.() : uPlot.paths.stepped?.({ align: 1 });
  let hasDragged = false;
  const options: uPlot.Options = {
    width: holder.clientWidth,
    height: HEIGHT,
    padding: [20, 26, 0, 0],
    legend: { show: false },
    scales: { x: { time: false, range: [chart.from - 0.5, chart.to + 0.5] }, y: { range: valueRange } },
    axes: axesOf(input),
    series: [
      {},
      ...lines.map(({ part, stroke, show }): uPlot.Series => {
        const points = { show: part === 'mean' && columns.length < holder.clientWidth / 10, fill: stroke, size: 5 };
        return { stroke, show, points, paths, width: part === 'mean' ? 1.5 : 0, spanGaps: true };
      }),
    ],
    bands: lines.flatMap(({ part, stroke }, at): uPlot.Band[] =>
      part === 'high' ? [{ series: [at + 1, at + 2], fill: () => `${stroke()}30` }] : [],
    ),
    cursor: { y: false, drag: { x: true, setScale: false, dist: 6 }, bind: { dblclick: () => null } },
    hooks: {
      drawAxes: [(plot) => drawEvents(plot, input)],
      draw: [(plot) => placeMarkers(plot, changes, urlOf)],
      setCursor: [({ cursor }) => void (columns[cursor.idx ?? -1] && onPoint(columns[cursor.idx ?? -1] as Column))],
      setSelect: [
        (plot) => {
          const { left, width } = plot.select;
          hasDragged = width > 0;
          if (hasDragged) onSelect(plot.posToVal(left, 'x'), plot.posToVal(left + width, 'x'));
          plot.setSelect({ left: 0, width: 0, top: 0, height: 0 }, false);
        },
      ],
    },
  };
  const values = lines.map(({ part, place }) => columns.map((column) => column.values[place]?.[part] ?? null));
  const plot = new uPlot(options, [columns.map(({ index }) => index), ...values], holder);

  // A finger can't hover, so its tap only points. The commit's link is then below the plot.
  let isMouse = true;
  plot.over.addEventListener('pointerdown', ({ pointerType }) => {
    [isMouse, hasDragged] = [pointerType === 'mouse', false];
  });
  plot.over.addEventListener('click', ({ target }) => {
    const column = columns[plot.cursor.idx ?? -1];
    if (column && isMouse && !hasDragged && !(target instanceof HTMLAnchorElement)) onClick(column);
  });
  const resizing = new ResizeObserver(() => {
    if (holder.clientWidth !== plot.width) plot.setSize({ width: holder.clientWidth, height: HEIGHT });
  });
  resizing.observe(holder);
  const scheme = matchMedia('(prefers-color-scheme: dark)');
  const redraw = (): void => plot.redraw();
  scheme.addEventListener('change', redraw);
  return {
    pointAt(place) {
      const column = columns[place];
      if (!column) return;
      plot.setCursor({ left: plot.valToPos(column.index, 'x'), top: 1 }, false);
      onPoint(column);
    },
    destroy() {
      resizing.disconnect();
      scheme.removeEventListener('change', redraw);
      plot.destroy();
    },
  };
}

function valueRange(_plot: uPlot, least: number | null, most: number | null): uPlot.Range.MinMax {
  if (least === null || most === null) return [0, 1];
  const middle = (least + most) / 2;
  const half = Math.max(1.2 * (most - least), LEAST_SPAN * Math.abs(middle)) / 2 || 1;
  return [least >= 0 ? Math.max(0, middle - half) : middle - half, middle + half];
}

function axesOf({ chart, columns }: PlotInput): uPlot.Axis[] {
  const shared = { font: FONT, stroke: () => colour('muted'), ticks: { show: false } };
  const dates = columns.flatMap(({ point }) => (point?.at ? Date.parse(point.at) : []));
  const days = dates.length < columns.length ? 0 : ((dates.at(-1) ?? 0) - (dates[0] ?? 0)) / 86_400_000;
  const dateFormat = new Intl.DateTimeFormat('en', { month: 'short', [days > 300 ? 'year' : 'day']: 'numeric' });
  const labelOf = (index: number): string => {
    const { point } = columns.find((column) => column.index >= index) ?? {};
    if (!point) return formatCount(Math.round(index) + 1);
    return days > 14 && point.at ? dateFormat.format(new Date(point.at)) : visibleLine(point.commit).slice(0, 7);
  };
  /** Labels stand at commits that have a result. */
  const splits = ({ bbox }: uPlot): number[] => {
    const gap = ((chart.to - chart.from + 1) * LABEL_SPACE * devicePixelRatio) / bbox.width;
    let last = chart.from - 0.75 * gap - 0.5;
    return columns.flatMap(({ index }) => {
      if (index - last < gap) return [];
      last = index;
      return [index];
    });
  };
  return [
    { ...shared, size: 26, grid: { show: false }, splits, values: (_plot, indexes) => indexes.map(labelOf) },
    {
      ...shared,
      space: 36,
      grid: { stroke: () => colour('line'), width: 1 },
      size: (_plot, labels) => 12 + 6.6 * Math.max(7, ...(labels ?? []).map(({ length }) => length)),
      values: (_plot, ticks) => ticks.map(amountFormatter(ticks, chart.unit)),
    },
  ];
}

/** A line for each change and mark. It is dashed unless a fresh comparison has confirmed a change there. */
function drawEvents(plot: uPlot, { chart, hidden }: PlotInput): void {
  const { ctx, bbox } = plot;
  const draw = (index: number, tone: string, isSolid: boolean): void => {
    const x = Math.round(plot.valToPos(index, 'x', true));
    ctx.save();
    ctx.strokeStyle = colour(tone);
    ctx.lineWidth = devicePixelRatio;
    ctx.setLineDash(isSolid ? [] : [4 * devicePixelRatio, 3 * devicePixelRatio]);
    ctx.stroke(new Path2D(`M${x} ${bbox.top}v${bbox.height}`));
    ctx.restore();
  };
  for (const { changes, marks } of chart.series.filter(({ id }) => !hidden.includes(id))) {
    for (const { index } of marks) draw(index - 0.5, 'muted', false);
    for (const { index, kind, isConfirmed } of changes)
      draw(index, kind === 'regression' ? 'bad' : 'good', isConfirmed);
  }
}
