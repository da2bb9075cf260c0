import { join } from 'node:path';
import type { Report, Verdict } from '@perfbot/contracts';
import stringWidth from 'string-width';
import { capitalize } from './english.js';
import { environmentFacts, legend, sidesOf } from './environment.js';
import { failureTitle, groupFailures } from './failure-text.js';
import { headline } from './headline.js';
import { type PlainTable, profileNotes, profileViews } from './profile-tables.js';
import type { Quoting } from './quoting.js';
import { numberWarnings } from './row-warnings.js';
import { groupRows, rankRows, setApart } from './rows.js';
import { logSentences } from './suite-facts.js';
import { type CellStyle, type Column, tableOf } from './table.js';
import { visibleBlock, visibleLine, visibleSentence } from './visible-text.js';

export interface TerminalOptions {
  color: boolean;
  columns: number;
  /** Where the report's files are written, if they are. */
  filesDir?: string;
}

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };
type Ink = keyof typeof CODES;
type Paint = (ink: Ink | undefined, text: string) => string;

const INKS: Partial<Record<Verdict, Ink>> = {
  worse: 'red',
  better: 'green',
  failed: 'red',
  skipped: 'yellow',
  inconclusive: 'yellow',
};
const QUOTING: Quoting = { name: visibleLine, sentence: visibleSentence };
const GAP = '  ';
const MAX_FUNCTIONS = 10;

const painter =
  (color: boolean): Paint =>
  (ink, text) =>
    color && ink && text !== '' ? `\x1b[${CODES[ink]}m${text}\x1b[0m` : text;

const cellStyle = (paint: Paint): CellStyle => ({
  ...QUOTING,
  verdict: (words, verdict) => paint(INKS[verdict], words),
  marks: (numbers) => `[${numbers.join(', ')}]`,
});

/** A line for each row, to show while others are still measured. */
export function renderRows(report: Report, color: boolean): string[] {
  const table = tableOf(report, 'default', cellStyle(painter(color)));
  return rankRows(report).flatMap((row) => table.lines([row], () => []).map((cells) => cells.join(GAP)));
}

export function renderFailures(report: Report, { color, columns }: TerminalOptions): string[] {
  return groupFailures(report).map((group) => {
    const title = painter(color)('red', `${capitalize(failureTitle(group, QUOTING))}.`);
    const excerpt = visibleBlock(group.failure.excerpt).trimEnd();
    const quoted = excerpt === '' ? [] : excerpt.split('\n').map((line) => `  │ ${line}`.trimEnd());
    return [wrapWords(`${title} ${visibleSentence(group.failure.message)}`, columns, 0), ...quoted].join('\n');
  });
}

/** The verdict comes last, because the end is what stays on the screen. */
export function renderTerminal(report: Report, { color, columns, filesDir }: TerminalOptions): string {
  const paint = painter(color);
  const wrap = (text: string, indent = 0): string => wrapWords(text, columns, indent);
  const table = tableOf(report, 'default', cellStyle(paint));
  const { compared, oneSided } = setApart(groupRows(rankRows(report)));
  const groups = [...compared, ...oneSided];
  const warnings = numberWarnings(groups.flat());
  const lines = groups.flatMap((group) => table.lines(group, warnings.marksOf));
  const facts = [
    ...environmentFacts(report, QUOTING),
    ...sidesOf(report).map(({ commit, label, isWorkTree }) => ({
      label: 'Commit',
      text: visibleLine(commit.startsWith(label) ? commit : `${isWorkTree ? 'the work tree' : commit} (${label})`),
    })),
  ];

  const aligned = (plain: PlainTable): string =>
    plain.lines.length > 0 ? alignTable(plain.columns, plain.lines, columns, paint) : '';
  const profiles = profileViews(report, QUOTING, QUOTING, MAX_FUNCTIONS).flatMap((view) => [
    [
      paint('bold', view.title),
      wrap(view.lead),
      filesDir && view.folder && `Flame graphs: ${visibleLine(join(filesDir, view.folder))}`,
    ]
      .filter(Boolean)
      .join('\n'),
    aligned(view.functions),
    aligned(view.counters),
  ]);

  const blocks = [
    facts.map(({ label, text }) => wrap(`${paint('dim', label.padEnd(8))} ${text}`, 9)).join('\n'),
    lines.length > 0 ? alignTable(table.columns, lines, columns, paint) : '',
    warnings.sentences.map((sentence, index) => wrap(`[${index + 1}] ${visibleSentence(sentence)}`, 4)).join('\n'),
    logSentences(report, QUOTING)
      .map((sentence) => wrap(sentence, 2))
      .join('\n'),
    ...renderFailures(report, { color, columns }),
    ...profiles,
    profileNotes(report, QUOTING)
      .map((note) => wrap(note, 2))
      .join('\n'),
    [...new Set(report.warnings)]
      .map((warning) => wrap(`${paint('yellow', 'Warning:')} ${visibleSentence(warning)}`, 2))
      .join('\n'),
    paint('dim', wrap(legend(report, true))),
    paint('bold', wrap(headline(report, QUOTING))),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

/** No name is cut: one that would push the numbers off the screen gets a line of its own. */
function alignTable(columns: Column[], lines: string[][], screenWidth: number, paint: Paint): string {
  const all = [columns.map(({ title }) => paint('bold', title)), ...lines];
  const measured = all.map((cells) => cells.map((text) => ({ text, width: stringWidth(text) })));
  const widest = (index: number, max: number): number =>
    measured.reduce((most, cells) => {
      const width = cells[index]?.width ?? 0;
      return width > max ? most : Math.max(most, width);
    }, 0);
  const otherWidths = columns.slice(1).map((_, index) => widest(index + 1, Number.POSITIVE_INFINITY));
  const room = otherWidths.reduce((left, width) => left - width - GAP.length, screenWidth);
  const widths = [widest(0, room), ...otherWidths];

  return measured
    .map((cells) =>
      cells
        .map(({ text, width }, index) => {
          const columnWidth = widths[index] ?? 0;
          if (width > columnWidth) return `${text}\n${' '.repeat(columnWidth)}`;
          const padding = ' '.repeat(columnWidth - width);
          return columns[index]?.align === 'right' ? padding + text : text + padding;
        })
        .join(GAP)
        .trimEnd(),
    )
    .join('\n');
}

function wrapWords(text: string, screenWidth: number, indent: number): string {
  const [first = '', ...words] = text.trimEnd().split(' ');
  let wrapped = first;
  let used = stringWidth(first);
  for (const word of words) {
    const width = stringWidth(word);
    const breaks = used + 1 + width > screenWidth && used > indent;
    wrapped += breaks ? `\n${' '.repeat(indent)}${word}` : ` ${word}`;
    used = (breaks ? indent : used + 1) + width;
  }
  return wrapped;
}
