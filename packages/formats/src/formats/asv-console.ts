import { scaled } from '../common-unit.js';
import type { Amount, Entry, LogReader } from '../format.js';
import { type Log, UNFINISHED } from '../log.js';
import { asvEntry } from './asv-entry.js';

const PROGRESS = /^\[ *\d+\.\d\d%\] (·+) +/;
/** A name, which loses its start where it is long, and any result. Before asv 0.3, `Running` leads. */
const BENCHMARK = /^(?:Running )?([\w.]*\.\w+)(?: +(.+))?$/;
const FIGURE = /^(-?[\d.]+(?:e[-+]\d+)?)(?:±[\d.]+(?:e[-+]\d+)?)?([a-zμµA-Z]{0,2})$/;
const SCALES = new Map(
  Object.entries({
    '': 1,
    ns: 1e-9,
    μs: 1e-6,
    µs: 1e-6,
    us: 1e-6,
    ms: 1e-3,
    s: 1,
    m: 60,
    h: 3600,
    k: 1e3,
    M: 1e6,
    G: 1e9,
  }),
);
const BORDER = /^=+(?: =+)*$/;

export const asvConsole: LogReader = {
  recognises: (log) => log.some(({ text }) => PROGRESS.test(text)),
  read(log) {
    const starts = log.flatMap(({ text }, index) => {
      const [progress = '', dots] = PROGRESS.exec(text) ?? [];
      return dots && !text.startsWith('=', progress.length) ? index : [];
    });
    return starts.flatMap((start, index) => entriesOf(log.slice(start, starts[index + 1])));
  },
};

function entriesOf([first, ...rest]: Log): Entry[] {
  const [progress = '', dots] = PROGRESS.exec(first?.text ?? '') ?? [];
  const [, name, result = ''] = (dots === '···' && BENCHMARK.exec(first?.text.slice(progress.length) ?? '')) || [];
  if (!name) return [];
  const table = tableIn(name, rest);
  if (table.length > 0) return table;
  if (first?.isOpen || /^(?:ok|\d+\/\d+ failed|)$/.test(result)) return [{ name, failure: UNFINISHED }];
  return [asvEntry(name, [], amountOf(result))];
}

function amountOf(written: string): Amount {
  if (written === 'n/a' || written === 'skipped') return 'NaN';
  const [, digits, unit = ''] = FIGURE.exec(written) ?? [];
  const scale = SCALES.get(unit);
  return digits && scale ? scaled(Number(digits), scale) : null;
}

/** Parameters give the rows. The last ones may give the columns, below a heading that starts with `--`. */
function tableIn(benchmark: string, log: Log): Entry[] {
  const lines = log.map(
    ({ text, indent }) => ' '.repeat(indent) + text.replace(PROGRESS, (lead) => ' '.repeat(lead.length)),
  );
  const top = lines.findIndex((line) => BORDER.test(line.trim()));
  if (top === -1) return [];
  const isWide = lines[top + 1]?.trim().startsWith('-- ');
  const firstRow = top + (isWide ? 5 : 3);
  const bottom = lines.findIndex((line, index) => index >= firstRow && BORDER.test(line.trim()));
  if (bottom === -1) return [];

  // The last border has no progress before it.
  const columnsWithin = (width: number): RegExpExecArray[] => [
    ...(lines[bottom] ?? '').slice(0, width).matchAll(/=+/g),
  ];
  const cellsOf = (line = ''): string[] =>
    columnsWithin(line.length).map(({ index, 0: rule }) => line.slice(index, index + rule.length).trim());
  const lead = (lines[top + 2] ?? '').trimEnd().lastIndexOf(' ');
  const count = isWide ? columnsWithin(lead).length : columnsWithin(Infinity).length - 1;
  const headings = isWide ? cellsOf(lines[top + 3]).slice(count) : [];
  return lines.slice(firstRow, bottom).flatMap((line) => {
    const cells = cellsOf(line);
    return cells.slice(count).map((cell, index) => {
      const values = [...cells.slice(0, count), ...(headings[index]?.split(' / ') ?? [])];
      return asvEntry(benchmark, values, amountOf(cell));
    });
  });
}
