import { amountFormatter, shorten, visibleLine } from '@perfbot/report/text';
import { median } from '@perfbot/stats';
import type { Change } from '../detect/change.js';
import { formatChange } from '../format-change.js';
import { type Axis, axisFor } from './axis.js';
import { COLOURS, element, label, PLOT, svgDocument } from './svg.js';

export interface HistoryInput {
  title: string;
  /** Such as `ns` or `B`. Empty for none. */
  unit: string;
  /** Oldest first. A label is short, such as a commit's first characters. */
  points: { label: string; value: number | null }[];
  changes?: (Pick<Change, 'index' | 'before' | 'after'> & Partial<Pick<Change, 'kind' | 'from'>>)[];
  /** Rows where something other than the code changed, such as the machine. */
  marks?: { index: number; text: string }[];
}

type Valued = { value: number | null };

const BARS = '▁▂▃▄▅▆▇█';
const TEXT_WIDTH = 60;

function valuesOf(points: Valued[]): number[] {
  return points.flatMap(({ value }) => (value !== null && Number.isFinite(value) ? [value] : []));
}

function axisOf(points: Valued[], { unit, changes = [] }: HistoryInput): Axis {
  const levels = changes.flatMap(({ before, after }) => [before, after]);
  return axisFor(valuesOf(points), unit, levels);
}

function sentences({ points, unit, changes = [], marks = [] }: HistoryInput): string[] {
  const values = valuesOf(points);
  if (values.length === 0) return ['No results.'];
  const name = (row: number): string => shorten(visibleLine(points[row]?.label ?? ''), 40);
  const count = values.length === 1 ? '1 result' : `${values.length} results`;
  return [
    `${count}, from ${name(0)} to ${name(points.length - 1)}.`,
    ...changes.map(({ kind, from, index, before, after }) => {
      const format = amountFormatter([before, after], unit);
      const place = kind === 'drift' ? `From ${name(from ?? index)} to` : 'At';
      return `${place} ${name(index)}: ${format(before)} → ${format(after)} (${formatChange(before, after)})`;
    }),
    ...marks.map(({ index, text }) => `At ${name(index)}: ${visibleLine(text)}`),
  ];
}

/** A line of bars, with a caret under each change. It is plain text, for a code block or a terminal. */
export function historyText(input: HistoryInput): string {
  const { points, changes = [] } = input;
  if (valuesOf(points).length === 0) return sentences(input).join('\n');
  const width = Math.min(TEXT_WIDTH, points.length);
  const startOf = (column: number): number => Math.ceil((column * points.length) / width);
  const columns = Array.from({ length: width }, (_, column) => {
    const [start, end] = [startOf(column), startOf(column + 1)];
    const change = changes.findLast(({ index }) => start <= index && index < end);
    const values = valuesOf(points.slice(change?.index ?? start, end));
    return { caret: change ? '^' : ' ', value: values.length === 0 ? null : median(values) };
  });
  const axis = axisOf(columns, input);
  const barOf = (value: number): string => BARS.charAt(Math.round(axis.share(value) * (BARS.length - 1)));
  const bars = columns.map(({ value }) => (value === null ? ' ' : barOf(value))).join('');
  const carets = columns.map(({ caret }) => caret).join('');
  const scale = `${BARS[0]} ${axis.format(axis.low)}  ${BARS.at(-1)} ${axis.format(axis.high)}`;
  return [`${bars}   ${scale}`, carets.trimEnd(), ...sentences(input)].filter(Boolean).join('\n');
}

export function historyChartSvg(input: HistoryInput): string {
  const { title, points, changes = [], marks = [] } = input;
  const description = sentences(input).join(' ');
  const { left, right, top, bottom } = PLOT;
  if (valuesOf(points).length === 0) {
    return svgDocument(title, description, [label((left + right) / 2, (top + bottom) / 2, description)]);
  }
  const axis = axisOf(points, input);
  const x = (row: number): number => left + ((row + 0.5) / points.length) * (right - left);
  const y = (value: number): number => bottom - axis.share(value) * (bottom - top);
  const upright = (row: number, stroke: string, dashes: string): string =>
    element('line', { x1: x(row - 0.5), x2: x(row - 0.5), y1: top, y2: bottom, stroke, 'stroke-dasharray': dashes });
  const anchorAt = (row: number): string => (x(row) > right - 60 ? 'end' : x(row) < left + 40 ? 'start' : 'middle');

  const grid = axis.ticks.flatMap((tick) => [
    element('line', { x1: left, x2: right, y1: y(tick), y2: y(tick), stroke: COLOURS.grid }),
    label(left - 6, y(tick) + 4, shorten(axis.format(tick), 13), 'end'),
  ]);
  const named = new Set([0, 1, 2, 3, 4].map((part) => Math.round((part * (points.length - 1)) / 4)));
  const names = [...named].map((row) =>
    label(x(row), bottom + 20, shorten(points[row]?.label ?? '', 16), anchorAt(row)),
  );
  const dots = points.flatMap(({ value }, row) => {
    if (value === null || !Number.isFinite(value)) return [];
    const dot = { cx: x(row), cy: y(value), r: points.length > 200 ? 1.5 : 2.5 };
    const isOutside = value < axis.low || value > axis.high;
    return element('circle', isOutside ? { ...dot, fill: 'none', stroke: COLOURS.old } : { ...dot, fill: COLOURS.old });
  });
  // A change knows the level only near itself.
  const reach = Math.max(20, points.length / 25);
  const levels = changes.flatMap(({ kind, from, index, before, after }, order) => {
    const [last, next] = [changes[order - 1], changes[order + 1]];
    const leaves = kind === 'drift' ? (from ?? index) : index - 0.5;
    const end = next?.kind === 'drift' ? (next.from ?? next.index) : (next?.index ?? points.length) - 0.5;
    const corners = [
      [Math.min(leaves, Math.max((last?.index ?? 0) - 0.5, leaves - reach)), before],
      [leaves, before],
      [index - 0.5, after],
      [Math.max(index - 0.5, Math.min(end, index + reach)), after],
    ] as const;
    const line = corners.map(([row, value]) => `${x(row).toFixed(1)},${y(value).toFixed(1)}`).join(' ');
    const hasRoom = !next || x(next.index) - x(index) > (anchorAt(next.index) === 'end' ? 80 : 52);
    return [
      upright(index, COLOURS.new, '4 3'),
      element('polyline', { points: line, fill: 'none', stroke: COLOURS.new, 'stroke-width': 1.5 }),
      ...(hasRoom ? [label(x(index - 0.5), top - 5, formatChange(before, after), anchorAt(index), COLOURS.new)] : []),
    ];
  });
  const notes = marks.flatMap(({ index, text }, order) => [
    upright(index, COLOURS.faint, '1 3'),
    label(x(index - 0.5), bottom - 6 - 14 * (order % 3), shorten(text, 20), anchorAt(index)),
  ]);
  return svgDocument(title, description, [...grid, ...names, ...dots, ...levels, ...notes]);
}
