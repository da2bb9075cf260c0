// The search for one series' causes. It is a pure function of the comparisons made so far, so a restart loses nothing.
//
//   confirm the range ─▶ probe a commit in the middle ─▶ go into each half that holds a change ─▶ compare each cause's
//                           ▲         │ it doesn't build                                          own two commits
//                           └─────────┘
import type { Effect } from './effect.js';

/** Why a range could not be narrowed to one commit. */
export type Doubt = 'unbuildable' | 'noisy' | 'gradual' | 'limit' | 'stopped';

export interface BisectInput {
  /** The commits are numbered from 0 to this. */
  last: number;
  /** The least change to look for, as the log of a ratio. */
  least: number;
  /** Each comparison of the two so far, oldest first. */
  evidence(base: number, head: number): (Effect | 'failed')[];
  /** When false, ranges are narrowed no further, and only what has been found is measured again. */
  mayProbe: boolean;
  /** No further comparison will be made. */
  isOver?: boolean;
}

export interface Span {
  base: number;
  head: number;
  /** Null when the two are neighbours. */
  doubt: Doubt | null;
}

/** `attempt` is the comparison of the span's own two commits that showed the change. */
export type Cause = Span & { attempt: number; amount: number };

export type Progress =
  /** An `attempt` above 0 follows one that left a doubt. */
  | { kind: 'measure'; base: number; head: number; attempt: number }
  | { kind: 'failed' }
  | { kind: 'unconfirmed'; effect: Effect }
  | { kind: 'found'; causes: [Cause, ...Cause[]] };

type Size = Pick<Effect, 'amount' | 'error'>;
type Attempt = Effect & { attempt: number };

class Wanted {
  constructor(readonly progress: Progress) {}
}

export function bisect(input: BisectInput): Progress {
  const replay = new Replay(input);
  try {
    return replay.conclude();
  } catch (thrown) {
    if (thrown instanceof Wanted) return input.isOver ? replay.cutShort() : thrown.progress;
    throw thrown;
  }
}

class Replay {
  readonly #broken = new Set<number>();
  /** Every range whose own two commits were seen to differ. */
  readonly #seen: Cause[] = [];

  constructor(private readonly input: BisectInput) {}

  conclude(): Progress {
    const { last, least } = this.input;
    const whole = this.#read(0, last);
    if (!whole) return { kind: 'failed' };
    if (whole.verdict !== 'changed' || Math.abs(whole.amount) < least) return { kind: 'unconfirmed', effect: whole };

    const [first, ...later] = joinSlopes(this.#narrow(0, last, whole)).flatMap((span) => this.#verify(span) ?? []);
    const unexplained = later.reduce((rest, { amount }) => rest - amount, whole.amount - (first?.amount ?? 0));
    if (first && Math.abs(unexplained) <= Math.max(least, whole.error, Math.abs(whole.amount) / 2)) {
      return { kind: 'found', causes: [first, ...later] };
    }
    // A probe has misled, so only a range that shows the change twice, from end to end, can be trusted.
    const holdsHalf = ({ amount }: { amount: number }): boolean => amount / whole.amount >= 0.5;
    const narrowest = this.#seen
      .filter((one) => holdsHalf(one) && one.head - one.base < last)
      .sort((a, b) => a.head - a.base - (b.head - b.base))
      .find(({ base, head, attempt }) => {
        const again = this.#attempt(base, head, attempt + 1);
        return again?.verdict === 'changed' && holdsHalf(again);
      });
    const all: Cause = { base: 0, head: last, doubt: 'noisy', attempt: whole.attempt, amount: whole.amount };
    return { kind: 'found', causes: [narrowest ?? all] };
  }

  /** A narrower range has not been measured again, so only the whole can be trusted. */
  cutShort(): Progress {
    const [whole] = this.#seen;
    if (whole) return { kind: 'found', causes: [{ ...whole, doubt: whole.doubt && 'stopped' }] };
    const [effect = 'failed'] = this.input.evidence(0, this.input.last);
    return effect === 'failed' ? { kind: 'failed' } : { kind: 'unconfirmed', effect };
  }

  #narrow(base: number, head: number, size: Size): (Span & Size)[] {
    const { least, evidence, mayProbe } = this.input;
    const stop = (doubt: Doubt | null): (Span & Size)[] => [{ base, head, doubt, ...size }];
    if (head - base === 1) return stop(null);
    const middle = this.#chooseProbe(base, head);
    if (middle === null) return stop('unbuildable');
    if (!mayProbe && evidence(base, middle).length === 0) return stop('limit');

    const isClear = ({ verdict, amount, error }: Effect): boolean =>
      verdict !== 'unclear' || Math.abs(amount) + error < 0.6 * Math.abs(size.amount);
    const left = this.#read(base, middle, isClear);
    if (!left) {
      this.#broken.add(middle);
      return this.#narrow(base, head, size);
    }
    if (!isClear(left)) return stop('noisy');

    const right = { amount: size.amount - left.amount, error: Math.hypot(size.error, left.error) };
    const holdsMost = ({ amount }: Size): boolean => amount / size.amount >= 0.75;
    const isLeft = left.verdict === 'changed' && (Math.abs(left.amount) >= least || holdsMost(left));
    // Beside a cause on the left, a small remainder is most likely noise. A large one is worth a look even in doubt.
    const floor = isLeft ? Math.max(least, Math.min(right.error, 0.2 * Math.abs(size.amount))) : least;
    const isRight = Math.abs(right.amount) >= floor || holdsMost(right);
    if (!isLeft && !isRight) return stop('gradual');
    const isWorthIt = isRight && (!isLeft || Math.abs(right.amount) > right.error || this.#holdsChange(middle, head));
    return [
      ...(isLeft ? this.#narrow(base, middle, left) : []),
      ...(isWorthIt ? this.#narrow(middle, head, right) : []),
    ];
  }

  #holdsChange(base: number, head: number): boolean {
    return this.#read(base, head, () => true)?.verdict === 'changed';
  }

  /** The middle, or its neighbour. Once two have failed, a stretch may be broken, so it goes where least is known. */
  #chooseProbe(base: number, head: number): number | null {
    const broken = [...this.#broken].filter((commit) => commit > base && commit < head).sort((a, b) => a - b);
    const centre = Math.floor((base + head) / 2);
    if (broken.length < 2) {
      return [centre, centre + 1, centre - 1].find((one) => one > base && one < head && !broken.includes(one)) ?? null;
    }
    const [from, to] = [...broken, head]
      .map((end, index): [number, number] => [broken[index - 1] ?? base, end])
      .reduce((widest, gap) => (gap[1] - gap[0] > widest[1] - widest[0] ? gap : widest));
    return to - from > 1 ? Math.floor((from + to) / 2) : null;
  }

  #verify({ base, head, doubt, amount: expected }: Span & Size): Cause | null {
    const effect = this.#read(base, head);
    if (effect?.verdict !== 'changed' || effect.amount * Math.sign(expected) < this.input.least / 2) return null;
    return { base, head, doubt, attempt: effect.attempt, amount: effect.amount };
  }

  /** Null when it couldn't be measured. One that isn't clear is tried once more. */
  #read(base: number, head: number, isClear = ({ verdict }: Effect) => verdict !== 'unclear'): Attempt | null {
    const first = this.#attempt(base, head, 0);
    const effect = first && !isClear(first) ? this.#attempt(base, head, 1) : first;
    if (effect?.verdict === 'changed') {
      const { attempt, amount } = effect;
      this.#seen.push({ base, head, doubt: head - base === 1 ? null : 'noisy', attempt, amount });
    }
    return effect;
  }

  #attempt(base: number, head: number, attempt: number): Attempt | null {
    const effect = this.input.evidence(base, head)[attempt];
    if (!effect) throw new Wanted({ kind: 'measure', base, head, attempt });
    return effect === 'failed' ? null : { ...effect, attempt };
  }
}

/** Stretches of small steps that follow each other in one direction are one cause. */
function joinSlopes(spans: (Span & Size)[]): (Span & Size)[] {
  const joined: (Span & Size)[] = [];
  const isSlope = ({ doubt }: Span): boolean => doubt === 'gradual' || doubt === 'limit';
  for (const span of spans) {
    const before = joined.at(-1);
    if (before && isSlope(before) && isSlope(span) && before.amount * span.amount > 0) {
      joined[joined.length - 1] = { ...before, head: span.head, amount: before.amount + span.amount };
    } else joined.push(span);
  }
  return joined;
}
