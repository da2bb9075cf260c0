import type { Comparison, Counter, FunctionTime, Profile, Report, Result } from '@perfbot/contracts';
import { formatCount, listOf } from './english.js';
import { amountFormatter } from './format-amount.js';
import type { Quoting } from './quoting.js';
import type { Column } from './table.js';

export interface PlainTable {
  columns: Column[];
  lines: string[][];
}

/** One benchmark's profile, in words and cells that any output can lay out. */
export interface ProfileView {
  title: string;
  /** What the table of functions shows, or why there is none. */
  lead: string;
  functions: PlainTable;
  counters: PlainTable;
  /** Where the flame graphs are in the zip, or empty. */
  folder: string;
}

const MISSING = '–';

export function profilesOf(report: Report): { profile: Profile; comparison: Comparison }[] {
  return report.comparisons.flatMap((comparison) =>
    (comparison.profiles ?? []).map((profile) => ({ profile, comparison })),
  );
}

export function profileViews(report: Report, prose: Quoting, cell: Quoting, maxFunctions: number): ProfileView[] {
  return profilesOf(report).map(({ profile, comparison }) => {
    const { name, functions, counters, graphs } = profile;
    const commit = report.comparisons.length > 1 ? ` at ${prose.name(comparison.head.label)}` : '';
    const shown = functions.slice(0, maxFunctions);
    return {
      title: `Profile of ${prose.name(name)}${commit}`,
      lead: leadOf(profile, comparison, shown.length),
      functions: tableOf('Function', shown, comparison, cell, functionCells(shown, cell)),
      counters: tableOf('For one operation', counters, comparison, cell, (counter) => counterCells(counter, cell)),
      folder: (graphs.head ?? graphs.base ?? '').replace(/[^/]*$/, ''),
    };
  });
}

/** Each note once. One that doesn't hold for every profile names those for which it does. */
export function profileNotes(report: Report, quoting: Quoting): string[] {
  const profiles = profilesOf(report).map(({ profile }) => profile);
  return [...new Set(profiles.flatMap(({ notes }) => notes))].map((note) => {
    const having = profiles.filter(({ notes }) => notes.includes(note));
    const names = listOf([...new Set(having.map(({ name }) => name))], quoting.name, 5);
    return `${having.length === profiles.length ? 'Profiles' : `Profile of ${names}`}: ${quoting.sentence(note)}`;
  });
}

/** Why a profile of both sides lists no function. That none changed is said only where the timing agrees. */
export function whyNoFunctions({ name }: Profile, { results }: Comparison): string {
  const isOwn = (result: Result): boolean => result.name === name || result.name.startsWith(`${name}/`);
  const verdicts = results.filter((result) => isOwn(result) && result.unit === 'ns').map(({ verdict }) => verdict);
  if (verdicts.includes('worse') || verdicts.includes('better'))
    return "The profile can't tell which function holds the change.";
  if (verdicts.includes('inconclusive')) return "Like the timing, the profile can't tell whether anything changed.";
  return 'No function changed by more than noise.';
}

function leadOf(profile: Profile, comparison: Comparison, shown: number): string {
  const { functions, graphs } = profile;
  if (graphs.differential === null) return shown > 0 ? "The longest functions' own time for one operation." : '';
  if (functions.length === 0) return whyNoFunctions(profile, comparison);
  if (shown === 0) return 'The functions that changed are in the JSON.';
  const more = functions.length > shown ? `, and ${formatCount(functions.length - shown)} more in the JSON` : '';
  return `The largest changes in a function's own time for one operation${more}.`;
}

type Cells = Record<'name' | 'base' | 'head' | 'change', string>;

function tableOf<Item extends Pick<Counter, 'base' | 'head'>>(
  title: string,
  items: Item[],
  comparison: Comparison,
  cell: Quoting,
  cellsOf: (item: Item) => Cells,
): PlainTable {
  const roles = (['base', 'head'] as const).filter((role) => items.some((item) => item[role] !== null));
  const amounts = [...roles, ...(roles.length === 2 ? (['change'] as const) : [])];
  return {
    columns: [
      { title, align: 'left' },
      ...amounts.map((key): Column => {
        return { title: key === 'change' ? 'Change' : cell.name(comparison[key]?.label ?? key), align: 'right' };
      }),
    ],
    lines: items.map(cellsOf).map((cells) => [cells.name, ...amounts.map((key) => cells[key])]),
  };
}

/** The lines share a unit, which suits the largest. */
export function functionCells(functions: FunctionTime[], cell: Quoting): (one: FunctionTime) => Cells {
  const longest = Math.max(0, ...functions.flatMap(({ base, head }) => [base ?? 0, head ?? 0]));
  const format = amountFormatter([longest], 'ns');
  return ({ name, file, base, head, difference }) => ({
    name: file ? `${cell.name(name)} in ${cell.name(file)}` : cell.name(name),
    base: base === null ? MISSING : format(base),
    head: head === null ? MISSING : format(head),
    change: difference === null ? MISSING : `${difference > 0 ? '+' : ''}${format(difference)}`,
  });
}

export function counterCells({ name, unit, base, head, isChange }: Counter, cell: Quoting): Cells {
  const format = (value: number | null): string => (value === null ? MISSING : formatCounter(value, unit));
  const cells = { name: cell.name(name), base: format(base), head: format(head) };
  if (base === null || head === null) return { ...cells, change: MISSING };
  if (!isChange) return { ...cells, change: base === head ? 'none' : 'unclear' };
  const percent = 100 * Math.abs(head / base - 1);
  const amount = base === 0 ? format(head) : `${percent < 10 ? percent.toFixed(1) : formatCount(Math.round(percent))}%`;
  return { ...cells, change: `${head > base ? '+' : '-'}${amount}` };
}

/** A rare event would be a row of zeros for one operation. */
function formatCounter(value: number, unit: string): string {
  if (unit === 'ns' || unit === 'B') return value === 0 ? `0 ${unit}` : amountFormatter([value], unit)(value);
  if (value > 0 && value < 0.01) return `1 in ${formatCount(Number((1 / value).toPrecision(3)))}`;
  return amountFormatter([value], '')(value);
}
