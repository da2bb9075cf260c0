import type { Report } from '@perfbot/contracts';
import type { Job } from '@perfbot/contracts/api';
import {
  formatAmount,
  metricLabel,
  plural,
  type Row,
  ratioCell,
  rowWords,
  scaleFor,
  toneOf,
  visibleLine,
  visibleSentence,
} from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { VERDICT_TONES } from '../parts/job-status.js';
import { CodeBlock } from '../parts/scroller.js';
import { Badge, Loaded } from '../parts/states.js';
import { Name, PLAIN } from '../parts/text.js';
import { useApi } from '../use-api.js';
import { DistributionPlot } from './distribution-plot.js';
import { IntervalPlot } from './interval-plot.js';

interface Props {
  job: Job;
  report: Report;
  row: Row;
  layout: { alone: boolean; labels: Record<'base' | 'head', string>; reach: number; namesCommit: boolean };
  isOpen: boolean;
  toggle(row: Row): void;
}

export function ResultRow({ job, report, row, layout, isOpen, toggle }: Props): VNode {
  const { result, comparison } = row;
  const { alone, labels, reach, namesCommit } = layout;
  const scale = scaleFor([result]);
  const amount = (side: 'base' | 'head'): VNode => (
    <td class={`by-${side}`} data-label={labels[side]}>
      {result[side] === null ? '–' : visibleLine(formatAmount(result[side], scale))}
    </td>
  );
  const [ratio, ...interval] = ratioCell(result, report, PLAIN, true).split(/(?= \()/);
  return (
    <>
      <tr class={isOpen ? 'open' : undefined}>
        <th scope="row" class="by-name">
          <button type="button" aria-expanded={isOpen} onClick={() => toggle(row)}>
            <Name text={result.name} />
            <span class="muted small">
              {result.metric !== 'time' && ` ${metricLabel(result.metric) ?? visibleLine(result.metric)}`}
              {namesCommit && ` at ${visibleLine(comparison.head.label)}`}
            </span>{' '}
            {result.warnings.length > 0 && <Badge tone="warn">note</Badge>}
          </button>
        </th>
        {!alone && amount('base')}
        {amount('head')}
        {!alone && (
          <td class="by-ratio" data-label="Ratio">
            {ratio}
            <span class="muted">{interval}</span>
          </td>
        )}
        {!alone && <IntervalPlot result={result} rule={report.rule} reach={reach} />}
        <td class="by-verdict">
          <Badge tone={VERDICT_TONES[toneOf(result)]}>
            {alone && result.verdict === 'added' ? 'measured' : rowWords(result)}
          </Badge>
        </td>
      </tr>
      {isOpen && (
        <tr class="detail">
          <td colSpan={alone ? 3 : 6}>
            <Detail job={job} row={row} />
          </td>
        </tr>
      )}
    </>
  );
}

function Detail({ job, row: { result, comparison, position } }: { job: Job; row: Row }): VNode {
  const { failure, warnings, pairs, smallestChange } = result;
  const place = { link: job.link, comparison: position, result: comparison.results.indexOf(result) };
  const asked = useApi('getDistribution', failure ? null : place);
  return (
    <>
      {warnings.map((warning) => (
        <p key={warning} class="notice warn">
          {visibleSentence(warning)}
        </p>
      ))}
      {failure && <p>{visibleSentence(failure.message)}</p>}
      {failure?.excerpt && <CodeBlock label="Output" text={failure.excerpt} />}
      {!failure && (
        <Loaded asked={asked}>
          {(distribution) => (
            <DistributionPlot {...{ distribution, comparison }} unit={result.unit}>
              {comparison.base && pairs > 1 && ` The verdict rests on ${plural(pairs, 'pair')}`}
              {comparison.base && pairs > 1 && describeReach(smallestChange)}
            </DistributionPlot>
          )}
        </Loaded>
      )}
    </>
  );
}

function describeReach(share: number | null): string {
  return share ? `, which could have shown a change of ${Number((100 * share).toPrecision(2))}%.` : '.';
}
