import { type Shift, sizeOf } from './shift.js';

/** The bound of a verdict, below which no change is reported. */
const LEAST_CHANGE = 0.01;
/** A step of this size is worth a look however noisy the series is. */
const PLAIN_STEP = 0.04;
const PLAIN_DRIFT = 0.05;
const HAIR = 1e-9;

export function leastSize({ isGradual, noise }: Shift, minChange?: number): number {
  const step = Math.min(PLAIN_STEP, Math.max(LEAST_CHANGE, 3 * (noise?.share ?? 0)));
  return minChange ?? (isGradual ? (noise ? PLAIN_DRIFT : 3 * step) : step);
}

/** The shifts that are large enough, with runs of small ones joined where they add up. */
export function worthReporting(shifts: Shift[], minChange?: number): Shift[] {
  const isLarge = (shift: Shift): boolean => sizeOf(shift) >= leastSize(shift, minChange) - HAIR;
  const standsAlone = (shift: Shift): boolean =>
    isLarge(shift) && (shift.isGradual || sizeOf(shift) >= Math.min(PLAIN_STEP, 2 * leastSize(shift, minChange)));

  const joinRun = (run: Shift[]): Shift[] => {
    if (run.length < 2) return run.filter(isLarge);
    const drift = join(run);
    const rest = run.filter((shift) => !isLarge(shift)).reduce((total, shift) => total + signedSize(shift), 0);
    const addsUp = isLarge(drift) && rest * Math.sign(signedSize(drift)) >= sizeOf(drift) / 4;
    return addsUp ? [drift] : run.filter(isLarge);
  };

  const reported: Shift[] = [];
  let small: Shift[] = [];
  const flush = (): void => {
    for (const run of oneWayRuns(small, minChange)) for (const shift of joinRun(run)) reported.push(shift);
    small = [];
  };
  for (const shift of shifts) {
    if (standsAlone(shift)) {
      flush();
      reported.push(shift);
    } else small.push(shift);
  }
  flush();
  return reported;
}

function signedSize(shift: Shift): number {
  return Math.sign(shift.after - shift.before) * sizeOf(shift);
}

function join(run: Shift[]): Shift {
  const [first, last] = [run[0], run.at(-1)] as [Shift, Shift];
  const total = (part: (shift: Shift) => number): number =>
    Math.sqrt(run.reduce((sum, shift) => sum + part(shift) ** 2, 0));
  const noise = first.noise && {
    ...first.noise,
    score: total((shift) => shift.noise?.score ?? 0),
    neededScore: total((shift) => shift.noise?.neededScore ?? 0),
  };
  const from = run.reduce((earliest, shift) => Math.min(earliest, shift.from), first.from);
  return { from, index: last.index, before: first.before, after: last.after, isGradual: true, noise };
}

/** Cuts at the peaks and troughs of the level. A setback smaller than a step worth reporting cuts nothing. */
function oneWayRuns(shifts: Shift[], minChange?: number): Shift[][] {
  const runs: Shift[][] = [];
  for (let start = 0; start < shifts.length; ) {
    const first = shifts[start] as Shift;
    const way = Math.sign(first.after - first.before);
    let peak = start;
    for (let next = start + 1; next < shifts.length; next++) {
      const [shift, top] = [shifts[next], shifts[peak]] as [Shift, Shift];
      if (way * (shift.after - top.after) > 0) peak = next;
      else if (way * (shift.after - first.before) <= 0) break;
      else if (sizeOf({ before: top.after, after: shift.after }) >= leastSize(shift, minChange)) break;
    }
    runs.push(shifts.slice(start, peak + 1));
    start = peak + 1;
  }
  return runs;
}
