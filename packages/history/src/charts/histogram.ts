import { amountFormatter, shorten, visibleLine } from '@perfbot/report/text';
import { median } from '@perfbot/stats';
import { type Axis, axisFor } from './axis.js';
import { COLOURS, element, label, PLOT, svgDocument } from './svg.js';

export interface HistogramInput {
  title: string;
  unit: string;
  before: number[];
  after: number[];
  /** What to call the two sides. They are Baseline and Compare by default. */
  names?: [string, string];
}

interface Side {
  name: string;
  total: number;
  counts: number[];
  summary: string;
}

const BAR_WIDTH = 20;

/** Bins divide the axis' ticks evenly, so that their edges are round. The outer bins also hold what lies beyond. */
function tally(input: HistogramInput, binsPerTick: number): { axis: Axis; sides: Side[]; tallest: number } {
  const { unit, names = ['Baseline', 'Compare'] } = input;
  const samples = [input.before, input.after].map((values) => values.filter(Number.isFinite));
  const medians = samples.filter((values) => values.length > 0).map(median);
  const axis = axisFor(samples.flat(), unit, medians);
  const format = amountFormatter(medians, unit);
  const bins = (axis.ticks.length - 1) * binsPerTick;
  const sides = samples.map((values, side) => {
    const counts = new Array<number>(bins).fill(0);
    for (const value of values) {
      const bin = Math.min(bins - 1, Math.floor(axis.share(value) * bins + 1e-9));
      counts[bin] = (counts[bin] ?? 0) + 1;
    }
    const name = shorten(visibleLine(names[side] ?? ''), BAR_WIDTH);
    const total = values.length;
    const facts = total === 0 ? 'no results' : `median ${format(median(values))} of ${total}`;
    return { name, total, counts, summary: `${name}: ${facts}` };
  });
  const tallest = Math.max(...sides.map(({ counts, total }) => Math.max(...counts) / (total || 1)));
  return { axis, sides, tallest };
}

/** Plain text, for a code block or a terminal. */
export function histogramText(input: HistogramInput): string {
  const { axis, sides, tallest } = tally(input, 2);
  const summaries = sides.map(({ summary }) => summary);
  if (tallest === 0) return summaries.join('\n');
  const bins = 2 * (axis.ticks.length - 1);
  const edges = Array.from({ length: bins }, (_, bin) => axis.low + (bin * (axis.high - axis.low)) / bins);
  // One more amount, close to the first, so that an edge of 1.025 is not written as 1.02.
  const starts = edges.map(amountFormatter([...edges, axis.low + (axis.high - axis.low) / bins / 5], input.unit));
  const width = Math.max(4, ...starts.map((start) => start.length));
  const line = (start: string, cells: string[]): string =>
    [start.padStart(width), ...cells.map((cell) => cell.padEnd(BAR_WIDTH + 6))].join('  ').trimEnd();
  const bar = ({ counts, total }: Side, bin: number): string => {
    const count = counts[bin] ?? 0;
    return count === 0 ? '' : `${'█'.repeat(Math.max(1, Math.round((BAR_WIDTH * count) / total / tallest)))} ${count}`;
  };
  const rows = starts.map((start, bin) => ({ start, cells: sides.map((side) => bar(side, bin)) }));
  const heading = { start: 'From', cells: sides.map(({ name }) => name) };
  return [...[heading, ...rows].map(({ start, cells }) => line(start, cells)), '', ...summaries].join('\n');
}

/** Each side's bars show its share of results, so that a short side is as plain as a long one. */
export function histogramSvg(input: HistogramInput): string {
  const { axis, sides, tallest } = tally(input, 5);
  const { left, right, top, bottom } = PLOT;
  const x = (share: number): number => left - 30 + share * (right - left);
  const bars = sides.flatMap(({ counts, total, summary }, side) => {
    const fill = side === 0 ? COLOURS.old : COLOURS.new;
    const width = (right - left) / counts.length / 2;
    const legend = x(side / 2);
    return [
      element('rect', { x: legend, y: top - 10, width: 10, height: 10, fill }),
      label(legend + 15, top - 1, summary, 'start', COLOURS.text),
      ...counts.flatMap((count, bin) => {
        if (count === 0) return [];
        const height = Math.max(1, (count / total / tallest) * (bottom - top - 14));
        const place = { x: x(bin / counts.length) + side * width, y: bottom - height };
        return element('rect', { ...place, width: width - 1, height, fill });
      }),
    ];
  });
  const ticks = (tallest === 0 ? [] : axis.ticks).flatMap((tick) => {
    const at = x(axis.share(tick));
    return [
      element('line', { x1: at, x2: at, y1: top + 14, y2: bottom + 4, stroke: COLOURS.grid }),
      label(at, bottom + 20, shorten(axis.format(tick), 15)),
    ];
  });
  const base = element('line', { x1: x(0), x2: x(1), y1: bottom, y2: bottom, stroke: COLOURS.faint });
  return svgDocument(input.title, sides.map(({ summary }) => summary).join('. '), [...ticks, ...bars, base]);
}
