import { amountBetween } from '@perfbot/bot';
import type { Result } from '@perfbot/contracts';

type Figures = Pick<Result, 'base' | 'head' | 'ratio' | 'interval'>;

export interface Standing {
  result: Figures;
  /** How much of it earlier improvements made good, as an amount. */
  regained: number;
}

const sizeOf = ({ base, head, ratio }: Figures): number =>
  Math.abs(ratio ? Math.log(ratio) : amountBetween(base ?? 0, head ?? 0));
const errorOf = ({ interval }: Figures): number => (interval ? Math.abs(amountBetween(...interval)) / 2 : 0);
const differenceOf = ({ base, head }: Figures): number => Math.abs((head ?? 0) - (base ?? 0));

/**
 * Shares an improvement out among a series' standing regressions, given oldest first. One of just its size takes all of
 * it, as with a revert. Otherwise the newest are made good first. What is left of one must be too small to count.
 */
export function shareImprovement<Regression extends Standing>(
  standing: Regression[],
  improvement: Figures,
  least: number,
): { regression: Regression; regained: number; isRecovered: boolean }[] {
  const gain = sizeOf(improvement);
  const slackOf = ({ result }: Standing): number =>
    Math.min(sizeOf(result) / 3, Math.max(least, Math.hypot(errorOf(result), errorOf(improvement))));
  // Where other changes came between, a revert takes back the same ratio or the same difference, but not both.
  const mismatchOf = ({ result, regained }: Standing): number =>
    Math.min(
      Math.abs(sizeOf(result) - regained - gain),
      regained > 0 ? Infinity : sizeOf(result) * Math.abs(1 - differenceOf(improvement) / differenceOf(result)),
    );
  const newestFirst = standing.toReversed();
  const [match] = newestFirst
    .filter((one) => mismatchOf(one) <= slackOf(one))
    .sort((a, b) => mismatchOf(a) - mismatchOf(b));
  if (match) return [{ regression: match, regained: sizeOf(match.result), isRecovered: true }];

  let rest = gain;
  return newestFirst.flatMap((regression) => {
    const size = sizeOf(regression.result);
    const share = Math.min(rest, size - regression.regained);
    rest -= share;
    const regained = regression.regained + share;
    return share > 0 ? [{ regression, regained, isRecovered: size - regained <= slackOf(regression) }] : [];
  });
}
