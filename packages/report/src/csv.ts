import type { Report, Rounds, Sample } from '@perfbot/contracts';

type Value = string | number | null;

// A spreadsheet runs such a cell as a formula, even in quotes, unless an apostrophe comes first. A text that has
// apostrophes of its own there gets one more, so that it can be read back.
const FORMULA = /^'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** The text that a cell was written for. */
export function unguardCell(text: string): string {
  return text.startsWith("'") && FORMULA.test(text) ? text.slice(1) : text;
}

function cell(value: Value): string {
  if (value === null) return '';
  if (typeof value === 'number') return String(value);
  const text = FORMULA.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function csvLine(values: Value[]): string {
  return `${values.map(cell).join(',')}\n`;
}

const RESULT_HEADER =
  'name,metric,unit,base,head,ratio,intervalLow,intervalHigh,difference,verdict,baseError,headError,pairs,' +
  'comparison,baseCommit,headCommit,warnings,failure,outputsDiffer\n';

/** One line for each result, unrounded and in the report's order. */
export function renderCsv(report: Report): string {
  const lines = report.comparisons.flatMap(({ base, head, results }, index) =>
    results.map((result) =>
      csvLine([
        result.name,
        result.metric,
        result.unit,
        result.base,
        result.head,
        result.ratio,
        ...(result.interval ?? [null, null]),
        result.difference,
        result.verdict,
        result.baseError,
        result.headError,
        result.pairs,
        index,
        base?.commit ?? null,
        head.commit,
        result.warnings.join(' '),
        result.failure?.message ?? null,
        String(result.outputsDiffer),
      ]),
    ),
  );
  return RESULT_HEADER + lines.join('');
}

const SAMPLE_COLUMNS: (keyof Sample)[] = [
  'benchmark',
  'comparison',
  'pair',
  'side',
  'phase',
  'operations',
  'wallNs',
  'costNs',
];

export function renderSamplesCsv(samples: Sample[]): string {
  return (
    csvLine(SAMPLE_COLUMNS) + samples.map((sample) => csvLine(SAMPLE_COLUMNS.map((column) => sample[column]))).join('')
  );
}

export function renderRoundsCsv({ columns }: Rounds): string {
  const count = columns.reduce((most, { values }) => Math.max(most, values.length), 0);
  const rows = Array.from({ length: count }, (_, round) => [
    round + 1,
    ...columns.map(({ values }) => values[round] ?? null),
  ]);
  return [['round', ...columns.map(({ title }) => title)], ...rows].map(csvLine).join('');
}
