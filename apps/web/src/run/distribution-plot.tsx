import type { Comparison, Distribution, Spread } from '@perfbot/contracts';
import { amountFormatter, visibleLine } from '@perfbot/report/wording';
import type { ComponentChildren, VNode } from 'preact';

const BINS = 80;
const HEIGHT = 34;

interface Props {
  distribution: Distribution;
  comparison: Comparison;
  unit: string;
  /** More for the caption. */
  children: ComponentChildren;
}

/** Both sides on one axis: a histogram of the slices, over a dot for each launch. */
export function DistributionPlot({ distribution, comparison, unit, children }: Props): VNode {
  const sides = (['base', 'head'] as const).flatMap((role) => {
    const spread = distribution[role];
    return spread ? [{ role, spread, label: visibleLine(comparison[role]?.label ?? role) }] : [];
  });
  if (sides.length === 0) return <p class="muted small">This is a count or an exact value, with no spread to draw.</p>;

  // A few stalled slices would squeeze all the rest into one bar.
  const core = sides.flatMap(({ spread: { launches, slices } }) => [
    ...launches,
    ...slices.slice(0, Math.ceil(slices.length * 0.97)),
  ]);
  const [least, most] = [Math.min(...core), Math.max(...core)];
  const margin = (most - least || Math.abs(most) || 1) * 0.05;
  const [low, high] = [least - margin, most + margin];
  const shareOf = (value: number): number => (value - low) / (high - low);
  const ticks = ticksWithin(least < 0 ? low : Math.max(0, low), high);
  const format = amountFormatter(ticks, unit);
  const slices = sides.flatMap(({ spread }) => spread.slices);
  const hasCut = slices.some((value) => value > high);
  return (
    <figure class="distribution">
      {sides.map(({ role, spread, label }) => (
        <div key={role} class={role}>
          <bdi>{label}</bdi>
          <svg
            height={spread.slices.length > 0 ? HEIGHT + 14 : 22}
            role="img"
            aria-label={describe(label, spread, unit)}
          >
            {ticks.map((tick) => (
              <line key={tick} x1={percent(shareOf(tick))} x2={percent(shareOf(tick))} y2="100%" />
            ))}
            {bars(spread.slices.map(shareOf))}
            {spread.launches.map((value, index) => (
              <circle key={index} cx={percent(shareOf(value))} cy={spread.slices.length > 0 ? HEIGHT + 7 : 11} r="3" />
            ))}
          </svg>
        </div>
      ))}
      <div>
        <span />
        <svg height="18" aria-hidden="true">
          {ticks.map((tick) => (
            <text key={tick} x={percent(shareOf(tick))} y="14">
              {format(tick)}
            </text>
          ))}
        </svg>
      </div>
      <figcaption class="muted small">
        {slices.length > 0 ? 'Dots are launches, and bars are their timed slices' : 'Dots are rounds'}
        {hasCut ? ', less the slowest few.' : '.'}
        {children}
      </figcaption>
    </figure>
  );
}

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

function describe(label: string, { launches }: Spread, unit: string): string {
  const ends = [Math.min(...launches), Math.max(...launches)];
  return `${label}: ${launches.length} values from ${ends.map(amountFormatter(ends, unit)).join(' to ')}`;
}

function bars(shares: number[]): VNode[] {
  const counts = new Map<number, number>();
  for (const bin of shares.filter((share) => share < 1).map((share) => Math.floor(share * BINS))) {
    counts.set(bin, (counts.get(bin) ?? 0) + 1);
  }
  const tallest = Math.max(...counts.values());
  return [...counts].map(([bin, count]) => {
    const height = Math.max(1, ((HEIGHT - 2) * count) / tallest);
    return (
      <rect
        key={`bin ${bin}`}
        x={percent(bin / BINS)}
        width={percent(0.9 / BINS)}
        y={HEIGHT - height}
        height={height}
      />
    );
  });
}

/** Up to four round numbers, which is what a phone has room for. */
function ticksWithin(low: number, high: number): number[] {
  const power = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = power * ([1, 2, 2.5, 5].find((factor) => (high - low) / (power * factor) < 4) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}
