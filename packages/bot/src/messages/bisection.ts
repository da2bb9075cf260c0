import { formatTarget } from '@perfbot/command';
import { type Failure, type Result, resultsOf } from '@perfbot/contracts';
import { kindOf, type Repository } from '@perfbot/forge';
import { cellCode, codeBlock, escapeText, inlineCode } from '@perfbot/report';
import { amountFormatter } from '@perfbot/report/text';
import type { FoundChange, Search, SeriesOutcome, Step, Subject } from '../bisection/series-outcomes.js';
import { commitLink, counted, example, shortId, table } from './formatting.js';
import { doubtText, percent, ratioText } from './reasoning.js';

/** Whose bisection it is. The snippet's has no suite. */
type Titled = { suite: { request: { name: string } } | null; target: string[] };

const MAX_CAUSES = 8;
const MAX_ROWS = 10;
const MAX_NAME_LENGTH = 200;

export function bisectNeedsRange(name: string): string {
  return `Nothing was run: \`bisect\` needs a range of commits, oldest first, as in ${example(name, 'bisect -commits v1.0...main')}.`;
}

export function emptyRange(): string {
  return 'Nothing was run: both ends of the range are the same commit, so there is nothing to bisect.';
}

/** `stop` is why its last job ended with no report, in Markdown. */
export function bisectionGivenUp(plan: Titled, failure: Failure | null, stop: string | null): string {
  const reason = failure ? escapeText(failure.message) : (stop ?? 'No worker finished its jobs.');
  return `${heading(plan)}\n\nI have given it up, for a fault that is no commit's. ${reason}`;
}

export function diffLink(repository: Repository, base: string, head: string): string {
  return `[\`${shortId(base)}...${shortId(head)}\`](${kindOf(repository).compareUrl(repository, base, head)})`;
}

export function benchmarkCell(name: string, metric: string): string {
  const short = name.length > MAX_NAME_LENGTH ? `…${name.slice(-MAX_NAME_LENGTH)}` : name;
  return metric === 'time' ? cellCode(short) : `${cellCode(short)}, ${cellCode(metric)}`;
}

export function amountCells({ base, head, unit }: Pick<Result, 'base' | 'head' | 'unit'>): string[] {
  const format = amountFormatter([base ?? 0, head ?? 0], unit);
  const cell = (text: string): string => (/^[\p{L}\d ,.%/-]*$/u.test(text) ? text : cellCode(text));
  return [base, head].map((value) => (value === null ? '' : cell(format(value))));
}

export function bisectionResult<Made extends Step>(
  repository: Repository,
  plan: Search & Titled,
  steps: Step[],
  outcomes: SeriesOutcome<Subject, Made>[],
  zipOf: (step: Made) => string,
): string {
  const causes = new Map<string, FoundChange<Made>[]>();
  for (const one of outcomes.flatMap(({ changes }) => changes).sort((a, b) => a.step.head - b.step.head)) {
    const key = `${one.baseCommit} ${one.headCommit}`;
    causes.set(key, [...(causes.get(key) ?? []), one]);
  }
  const sections = [...causes.values()].slice(0, MAX_CAUSES).flatMap((found) => causeText(repository, found, zipOf));
  const failed = outcomes.filter(({ progress }) => progress.kind === 'failed').length;
  return [
    heading(plan),
    ...(causes.size > 0 ? sections : nothingFound(repository, plan, steps, outcomes)),
    ...(causes.size > MAX_CAUSES
      ? [`And ${causes.size - MAX_CAUSES} more. Bisect the rest of the range to see them.`]
      : []),
    ...(failed > 0 && failed < outcomes.length
      ? [`I left out ${counted(failed, 'result')} that one end of the range lacks.`]
      : []),
    [`It took ${counted(steps.length, 'comparison')}.`, ...skippedText(repository, plan.commits, steps)].join(' '),
  ].join('\n\n');
}

/** The commits inside the range that gave no results at all. */
function skippedText(repository: Repository, commits: string[], steps: Step[]): string[] {
  const skipped = steps
    .filter(({ head, report }) => head < commits.length - 1 && resultsOf(report).every((row) => row.head === null))
    .map(({ head }) => commitLink(repository, commits[head] ?? ''));
  return skipped.length > 0 ? [`Skipped, for failing to build or run: ${[...new Set(skipped)].join(', ')}.`] : [];
}

function heading({ suite, target }: Titled): string {
  const where = target.length > 0 ? ` on ${inlineCode(formatTarget(target))}` : '';
  return `**Bisection of ${suite ? inlineCode(suite.request.name) : 'the snippet'}${where}**`;
}

function causeText<Made extends Step>(
  repository: Repository,
  found: FoundChange<Made>[],
  zipOf: (step: Made) => string,
): string[] {
  const [first] = found;
  if (!first) return [];
  const { baseCommit, headCommit, doubt, suspects, step } = first;
  const cause = doubt
    ? `Among the ${counted(suspects, 'commit')} of ${diffLink(repository, baseCommit, headCommit)}. ${doubtText(doubt)}`
    : `Caused by ${commitLink(repository, headCommit)}, measured against its parent.`;
  const rows = found
    .slice(0, MAX_ROWS)
    .map(({ result, step: { report } }) => [
      benchmarkCell(result.name, result.metric),
      ...amountCells(result),
      ratioText(report, result),
      result.verdict,
    ]);
  const more = found.length > MAX_ROWS ? `${found.length - MAX_ROWS} more are in ` : 'All of it is in ';
  return [
    cause,
    table(['Benchmark', 'Before', 'After', 'Ratio', 'Verdict'], rows),
    `${more}[artifacts.zip](${zipOf(step)}).`,
  ];
}

function nothingFound(repository: Repository, plan: Search, steps: Step[], outcomes: SeriesOutcome[]): string[] {
  const range = diffLink(repository, plan.commits[0] ?? '', plan.commits.at(-1) ?? '');
  const effects = outcomes.flatMap(({ progress }) => (progress.kind === 'unconfirmed' ? [progress.effect] : []));
  if (effects.length > 0) {
    const unclear = effects.filter(({ verdict }) => verdict === 'unclear').length;
    const least = plan.threshold > 0 ? ` by ${percent(plan.threshold)} or more` : '';
    const doubt = unclear > 0 ? ` ${counted(unclear, 'result')} stayed inconclusive, also with \`-precise\`.` : '';
    return [
      `No benchmark was shown to differ${least} between the ends of ${range}, so there is nothing to bisect.${doubt}`,
    ];
  }
  const report = steps.at(-1)?.report;
  const failure = report?.failures[0] ?? (report && resultsOf(report).find((row) => row.failure)?.failure);
  const sides = failure?.sides.map(({ commit }) => commitLink(repository, commit)).join(' and ');
  return [
    `Both ends of ${range} must run the same benchmark, and they don't.`,
    ...(failure ? [`${sides ? `On ${sides}: ` : ''}${escapeText(failure.message.slice(0, 1000))}`] : []),
    ...(failure?.excerpt ? [codeBlock(failure.excerpt.slice(0, 4000))] : []),
    ...(failure ? [] : (report?.warnings ?? []).slice(0, 3).map((warning) => escapeText(warning.slice(0, 1000)))),
  ];
}
