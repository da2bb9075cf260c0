import { type Report, type Result, resultsOf, type Verdict } from '@perfbot/contracts';
import { groupBy } from '@perfbot/stats';
import { capitalize, formatCount, plural } from './english.js';
import { failureTitle } from './failure-text.js';
import type { Quoting } from './quoting.js';
import { isAgainstItself, isAlone } from './rows.js';
import { toneOf, verdictWords } from './verdict-words.js';

const ORDER: Verdict[] = ['worse', 'better', 'failed', 'skipped', 'inconclusive', 'added', 'removed', 'same'];

/** By verdict, and time before other metrics. */
function placeOf({ verdict, metric }: Result): number {
  return 2 * ORDER.indexOf(verdict) + (metric === 'time' ? 0 : 1);
}

/** Such as "2 slower, 1 with more memory, 7 same", in the words of the rows. */
export function tally(results: Result[], report: Report): string {
  const alone = isAlone(report);
  const kinds = groupBy(results, (result) => (alone && result.verdict === 'added' ? 'measured' : verdictWords(result)));
  return [...kinds]
    .sort(([, [a]], [, [b]]) => placeOf(a) - placeOf(b))
    .map(([words, { length }]) => `${formatCount(length)} ${words.replace(/^(more|less|fewer) /, 'with $&')}`)
    .join(', ');
}

function summary(report: Report): string {
  const results = resultsOf(report);
  const benchmarks = plural(new Set(results.map((result) => result.name)).size, 'benchmark');
  const allAre = (verdict: Verdict): boolean =>
    report.failures.length === 0 && results.every((result) => result.verdict === verdict);
  if (results.length === 0) return report.failures.length === 0 ? 'no benchmarks ran' : '';
  const differing = new Set(results.filter(({ outputsDiffer }) => outputsDiffer).map(({ name }) => name)).size;
  if (differing > 0) return `${tally(results, report)}; outputs differ in ${plural(differing, 'benchmark')}`;
  if (allAre('same')) return `no change in ${benchmarks}`;
  if (allAre('added') && isAlone(report)) return `${benchmarks} measured`;
  return tally(results, report);
}

/** The whole report in one line. It is counted from every row, shown or not. */
export function headline(report: Report, quoting: Quoting): string {
  const [failure, ...others] = report.failures;
  const parts = [summary(report)];
  if (failure) {
    const rest = others.length > 0 ? `, with ${plural(others.length, 'other failure')}` : '';
    parts.push(failureTitle({ failure, names: [] }, quoting) + rest);
  }
  const line = capitalize(parts.filter(Boolean).join('; '));
  return isAgainstItself(report) ? `${line} (a commit against itself)` : line;
}

/** The verdict that most needs the reader's attention, or null when nothing was compared. */
export function leadingVerdict(report: Report): Verdict | null {
  const verdicts = new Set(resultsOf(report).map(toneOf));
  if (report.failures.length > 0 || verdicts.has('failed')) return 'failed';
  if (resultsOf(report).some(({ outputsDiffer }) => outputsDiffer)) verdicts.delete('better');
  return ORDER.find((verdict) => verdicts.has(verdict)) ?? null;
}
