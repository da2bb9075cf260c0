import { benchmarkCell, commitLink, counted, ratioText, table } from '@perfbot/bot';
import { resultsOf } from '@perfbot/contracts';
import { histogramSvg, histogramText, historyChartSvg, historyText } from '@perfbot/history';
import { codeBlock } from '@perfbot/report';
import type { Entry, IssueContent } from '../history/issues/issue-content.js';
import type { BisectionStep } from '../store/index.js';

/** Gives an image its address. Null where there are to be no images. */
export type Publish = ((svg: string) => string) | null;

/** One change's charts, each also as text, and every check that it went through. */
export function evidenceText(
  content: IssueContent,
  entry: Entry,
  options: { publish: Publish; isOpen: boolean },
): string {
  const { publish, isOpen } = options;
  const { series, candidate, steps } = entry;
  const { history, histogram } = content.chartsOf(entry);
  const candidateRows = (candidate?.checks ?? []).map(({ name, passed, reason }) => [
    `Nomination: ${name}`,
    passed ? 'passed' : 'not passed',
    reason,
  ]);
  return [
    `### ${benchmarkCell(series.benchmark, series.metric)} on \`${series.machine}\``,
    `<details${isOpen ? ' open' : ''}><summary>History, histogram and detection logic</summary>`,
    ...(publish ? [`![History, also given as text below](${publish(historyChartSvg(history))})`] : []),
    codeBlock(historyText(history)),
    ...(publish ? [`![Histogram, also given as text below](${publish(histogramSvg(histogram))})`] : []),
    codeBlock(histogramText(histogram)),
    table(
      ['Check', 'Outcome', 'Numbers'],
      [...candidateRows, ...steps.flatMap((step) => stepRow(content, entry, step))],
    ),
    '</details>',
  ].join('\n\n');
}

function stepRow({ repository }: IssueContent, { bisection, series, change }: Entry, step: BisectionStep): string[][] {
  const { report, base, head, jobId } = step;
  if (!report) return [];
  const { commits } = bisection.plan;
  const isWhole = base === 0 && head === commits.length - 1;
  const name = isWhole ? 'Confirmation' : jobId === change.jobId ? 'The cause by itself' : 'Bisection';
  const pair = `${commitLink(repository, commits[head] ?? '')} against ${commitLink(repository, commits[base] ?? '')}`;
  const results = resultsOf(report);
  const result = results.find((row) => row.name === series.benchmark && row.metric === series.metric);
  // A step that only other benchmarks still needed.
  if (!result && results.length > 0) return [];
  if (!result || result.base === null || result.head === null)
    return [[name, 'skipped', `${pair} failed to build or run.`]];
  const isExact = result.interval === null || result.interval[0] === result.interval[1];
  const basis = isExact ? '' : `, from ${counted(result.pairs, 'pair')} at ${100 * report.rule.confidence}% confidence`;
  return [[name, result.verdict, `${pair}: ratio ${ratioText(report, result)}${basis}.`]];
}
