import { type Result, type Rule, withThreshold } from '@perfbot/contracts';
import type { Row } from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { VERDICT_TONES } from '../parts/job-status.js';

const REACHES = [1.05, 1.1, 1.25, 1.5, 2, 3, 5, 10, 20, 50, 100];

/** The ratio at the axis's right end. Its scale is logarithmic, so that twice and half lie equally far from 1. */
export function reachOf(rows: Row[]): number {
  // One wild interval must not flatten all others: it runs off the edge.
  const ends = rows.flatMap(({ result }) => (result.verdict === 'inconclusive' ? result.ratio : result.interval) ?? []);
  const widest = ends.reduce((most, end) => (end > 0 ? Math.max(most, end, 1 / end) : most), 1);
  return REACHES.find((reach) => reach >= widest) ?? 100;
}

export function IntervalAxis({ reach }: { reach: number }): VNode {
  return (
    <th scope="col" class="by-plot" aria-label="The ratio's interval">
      <div>
        <span>{(1 / reach).toFixed(2)}</span>
        <span>1</span>
        <span>{reach.toFixed(2)}</span>
      </div>
    </th>
  );
}

export function IntervalPlot({ result, rule, reach }: { result: Result; rule: Rule; reach: number }): VNode {
  const { ratio, interval, verdict } = result;
  const share = (value: number): number =>
    50 + 47 * Math.max(-1, Math.min(1, Math.log(Math.max(0, value)) / Math.log(reach)));
  const at = (value: number): string => `${share(value)}%`;
  const { sameBound } = withThreshold(rule, result.threshold);
  const band = share(1 + sameBound) - share(1 - sameBound);
  return (
    <td class="by-plot">
      <svg class={`interval ${VERDICT_TONES[verdict]}`} aria-hidden="true">
        <rect class="band" x={at(1 - sameBound)} width={`${band}%`} height="100%" />
        <line class="unity" x1="50%" x2="50%" y2="100%" />
        {interval && <line class="range" x1={at(interval[0])} x2={at(interval[1])} y1="50%" y2="50%" />}
        {ratio !== null && <circle cx={at(ratio)} cy="50%" r="3.5" />}
      </svg>
    </td>
  );
}
