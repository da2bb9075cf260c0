import { type Report, type Result, resultsOf, type Verdict, withThreshold } from '@perfbot/contracts';
import { formatAmount, formatError, type Scale, scaleFor } from './format-amount.js';
import { formatRatio } from './format-ratio.js';
import type { Quoting } from './quoting.js';
import { isAlone, isExact, type Row } from './rows.js';
import { isChange, metricLabel, rowWords, toneOf } from './verdict-words.js';

export type Layout = 'default' | 'classic';

export interface CellStyle extends Quoting {
  verdict(words: string, verdict: Verdict): string;
  /** The numbers of a row's warnings. */
  marks(numbers: number[]): string;
}

export interface Column {
  title: string;
  align: 'left' | 'right';
}

/** The columns of a report, and the cells of any of its benchmarks. */
export interface Table {
  columns: Column[];
  lines(group: Row[], marksOf: (result: Result) => number[]): string[][];
}

interface Entry extends Omit<Row, 'position'> {
  scale: Scale;
  /** The benchmark's name, with the marks of its warnings. */
  title: string;
  /** The classic layout has a line for each side. */
  side: 'base' | 'head';
}

type Field = Column & { cell(entry: Entry): string };

const NOTHING = '–';

export function tableOf(report: Report, layout: Layout, style: CellStyle): Table {
  const fields = layout === 'classic' ? classicFields(report, style) : defaultFields(report, style);
  const linesOf = (row: Row, scale: Scale, marks: number[]): string[][] => {
    const title = style.name(row.result.name) + (marks.length > 0 ? ` ${style.marks(marks)}` : '');
    const sides: Entry['side'][] = layout === 'classic' && row.comparison.base ? ['base', 'head'] : ['head'];
    return sides.map((side) => {
      const entry = { result: row.result, comparison: row.comparison, scale, title, side };
      return fields.map((field) => field.cell(entry));
    });
  };
  // Fitting a comment to its limit asks for the same rows dozens of times.
  const known = new Map<Row, { key: string; lines: string[][] }>();
  return {
    columns: fields,
    lines(group, marksOf) {
      const results = group.map(({ result }) => result);
      const scale = styledScale(results, style);
      return group.flatMap((row) => {
        const marks = marksOf(row.result);
        const key = `${scale.size} ${scale.decimals} ${marks}`;
        const before = known.get(row);
        const lines = before?.key === key ? before.lines : linesOf(row, scale, marks);
        known.set(row, { key, lines });
        return lines;
      });
    },
  };
}

function defaultFields(report: Report, style: CellStyle): Field[] {
  const [first, ...later] = report.comparisons;
  if (!first) return [];
  const hasMetrics = resultsOf(report).some(({ metric }) => metric !== 'time');
  const fields = [left('Benchmark', ({ title }) => title)];
  if (hasMetrics) fields.push(left('Metric', ({ result }) => metricCell(result, style)));
  if (later.length > 0) fields.push(left('Commit', ({ comparison }) => style.name(comparison.head.label)));

  const again = first.base?.label === first.head.label ? ' again' : '';
  const headTitle = later.length > 0 ? 'At commit' : style.name(first.head.label) + again;
  if (!first.base) {
    return [...fields, right(headTitle, (entry) => aloneCell(entry, style)), right('Error', errorCell)];
  }
  return [
    ...fields,
    right(style.name(first.base.label), ({ result, scale }) => amountCell(result.base, scale)),
    right(headTitle, ({ result, scale }) => amountCell(result.head, scale)),
    right('Ratio', ({ result }) => ratioCell(result, report, style, true)),
    left('Verdict', ({ result }) => verdictCell(result, style)),
  ];
}

function classicFields(report: Report, style: CellStyle): Field[] {
  const fields = [
    left('Method', ({ title, result }) =>
      result.metric === 'time' ? title : `${title} (${metricCell(result, style)})`,
    ),
    left('Toolchain', ({ comparison, side }) => style.name((comparison[side] ?? comparison.head).label)),
  ];
  if (isAlone(report)) return [...fields, right('Mean', (entry) => aloneCell(entry, style)), right('Error', errorCell)];

  const ratio = ({ result, side }: Entry): string => {
    if (side === 'base') return result.ratio === null ? NOTHING : '1.00';
    const number = ratioCell(result, report, style, false);
    if (toneOf(result) === 'same') return number;
    return number === NOTHING ? verdictCell(result, style) : `${number} ${verdictCell(result, style)}`;
  };
  return [
    ...fields,
    right('Mean', ({ result, side, scale }) => amountCell(result[side], scale)),
    right('Error', errorCell),
    left('Ratio', ratio),
  ];
}

function left(title: string, cell: Field['cell']): Field {
  return { title, align: 'left', cell };
}

function right(title: string, cell: Field['cell']): Field {
  return { title, align: 'right', cell };
}

function styledScale(results: Result[], style: CellStyle): Scale {
  const scale = scaleFor(results);
  return { ...scale, unit: style.sentence(scale.unit) };
}

function metricCell({ metric }: Result, style: CellStyle): string {
  return metricLabel(metric) ?? style.name(metric);
}

function amountCell(value: number | null, scale: Scale): string {
  return value === null ? NOTHING : formatAmount(value, scale);
}

function errorCell({ result, side, scale }: Entry): string {
  const error = side === 'base' ? result.baseError : result.headError;
  return error === null ? NOTHING : formatError(error, scale);
}

function verdictCell(result: Result, style: CellStyle): string {
  return style.verdict(rowWords(result), toneOf(result));
}

function aloneCell({ result, scale }: Entry, style: CellStyle): string {
  return result.verdict === 'failed' ? verdictCell(result, style) : amountCell(result.head, scale);
}

/** The amount stands in where there is no ratio, and where an exact change is too small for a ratio to show. */
export function ratioCell(result: Result, { rule }: Report, style: CellStyle, withInterval: boolean): string {
  const { verdict, difference } = result;
  const ownRule = isExact(result) ? rule : withThreshold(rule, result.threshold);
  const shown = result.ratio === null ? null : formatRatio(result.ratio, result.interval, ownRule);
  if (shown && !(isChange(verdict) && Number(shown.ratio) === 1)) {
    const detail = isExact(result) && difference ? signedAmount(result, difference, style) : shown.interval;
    return withInterval && detail ? `${shown.ratio} (${detail})` : shown.ratio;
  }
  if (!difference || !(isChange(verdict) || verdict === 'inconclusive')) return NOTHING;
  return signedAmount(result, difference, style);
}

function signedAmount(result: Result, difference: number, style: CellStyle): string {
  const size = Math.abs(difference);
  const scale = styledScale([{ ...result, base: 0, head: size }], style);
  return (difference > 0 ? '+' : '-') + formatAmount(size, scale);
}
