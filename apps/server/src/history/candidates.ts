import { amountBetween } from '@perfbot/bot';
import { detectChanges } from '@perfbot/history';
import { anchorCheck } from '../messages/reasoning.js';
import type { Candidate, Level } from '../store/index.js';

/** One series since its last change was accounted for. Places are positions on the branch. */
export interface Stretch {
  /** Oldest first. The last is the newest commit's. */
  levels: Level[];
  settled: { position: number; level: number };
  /** What the newest commit was paired with. */
  anchor: number | null;
  /** The last at which a fresh run confirmed nothing. */
  dismissed: number | null;
  /** The least amount that counts. */
  least: number;
}

export interface Suspicion extends Pick<Candidate, 'amount' | 'checks'> {
  /** The last position that is still at the old level. */
  from: number;
}

const FEWEST_FOR_DETECTION = 6;
/** A point this little of the way to the new level is still at the old one. */
const OLD_LEVEL_SHARE = 0.15;

/** The newest point may differ by itself, or several may together. Either only makes a candidate, which a fresh run must confirm. */
export function findCandidate({ levels, settled, anchor, dismissed, least }: Stretch): Suspicion | null {
  const [position, level, ownError] = levels.at(-1) ?? [settled.position, settled.level, 0];
  if (position <= Math.max(settled.position, dismissed ?? -Infinity)) return null;
  // Levels are reckoned from the anchor's, so against that they have no error but their own.
  const settledError = anchor === settled.position || levels[0]?.[0] !== settled.position ? 0 : levels[0][2];
  const error = Math.hypot(ownError, settledError);
  const paired = amountBetween(settled.level, level);
  const standsOut = Math.abs(paired) >= least && Math.abs(paired) > error;

  const values = levels.map(([, value]) => value);
  // A level that has moved leaves some of the newest points away from the old one. This spares most series the search.
  const hasMoved = values.slice(-3).some((value) => Math.abs(amountBetween(settled.level, value)) >= least);
  const change =
    hasMoved && values.length >= FEWEST_FOR_DETECTION
      ? detectChanges(values, { minChange: Math.expm1(least) }).at(-1)
      : undefined;
  const detected = change ? amountBetween(settled.level, change.after) : 0;
  const isFresh = change && (levels[change.index]?.[0] ?? -Infinity) > (dismissed ?? -Infinity);
  if (!standsOut && !(isFresh && Math.abs(detected) >= least)) return null;

  const amount = standsOut ? paired : detected;
  const earlier = standsOut || !change ? levels.slice(0, -1) : levels.slice(0, change.from + 1);
  const old = earlier.findLast(
    ([, value]) => Math.abs(amountBetween(settled.level, value) / amount) <= OLD_LEVEL_SHARE,
  );
  return {
    amount,
    // After a dismissal, the narrow range may have been the mistake.
    from: dismissed === null && old ? old[0] : settled.position,
    checks: [
      anchorCheck({ passed: standsOut, amount: paired, error, least }),
      ...(change?.checks ?? []).map(({ name, passed, reason }) => ({ name, passed, reason })),
    ],
  };
}
