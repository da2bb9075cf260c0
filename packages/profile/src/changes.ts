import type { Frame, FunctionTime } from '@perfbot/contracts';
import { criticalT, type Interval, mean, sum, variance } from '@perfbot/stats';
import { keyOf, type Recording, totalOf } from './recording.js';

export interface Uncertainty {
  /** The factors by which the head's whole time may be off against the base's. */
  scale: Interval;
  /** A change must lie wholly beyond this share of the base's whole time. */
  changeBound: number;
  /** The change of the whole, where the timing has confirmed one. */
  confirmedNs: number | null;
}

export type ChangedFunction = Frame & Record<'base' | 'head' | 'difference', number>;

/** The frames of a stack to which its time is put down. */
export type Attribution = (frames: Frame[]) => Frame[];

const ERROR_RATE = 0.05;
/** A count of samples is all but normal, and lies further out than this about once in 2,000 times. */
const SAMPLING_DEVIATIONS = 3.5;
/** A single launch can't show how launches differ, so this much of a function's time is taken to be luck. */
const LUCK_OF_ONE_LAUNCH = 0.25;
/** Of a confirmed change. */
const LARGE_SHARE = 0.25;

interface Times {
  frame: Frame;
  launches: number[];
}

const innermost: Attribution = (frames) => frames.slice(-1);

function timesOf(recordings: Recording[], attribute: Attribution): Map<string, Times> {
  const times = new Map<string, Times>();
  for (const [launch, { stacks }] of recordings.entries()) {
    for (const { frames, ns } of stacks) {
      for (const [key, frame] of new Map(attribute(frames).map((frame) => [keyOf(frame), frame]))) {
        const time = times.get(key) ?? { frame, launches: recordings.map(() => 0) };
        time.launches[launch] = (time.launches[launch] ?? 0) + ns;
        times.set(key, time);
      }
    }
  }
  return times;
}

export const wholeOf = (recordings: Recording[]): number => mean(recordings.map(({ stacks }) => totalOf(stacks)));

/** The variance of a function's time that comes from counting samples. None at all may have been one. */
function samplingVariance(recordings: Recording[]): (ns: number) => number {
  const sampleNs = wholeOf(recordings) / sum(recordings.map(({ samples }) => samples));
  return (ns) => (ns + sampleNs) * sampleNs;
}

/** The functions whose time changed by more than launches, sampling and the timing's own error explain. */
export function changedFunctions(
  base: Recording[],
  head: Recording[],
  { scale, changeBound, confirmedNs }: Uncertainty,
  attribute = innermost,
): ChangedFunction[] {
  const [baseTimes, headTimes] = [timesOf(base, attribute), timesOf(head, attribute)];
  const [baseWhole, headWhole] = [wholeOf(base), wholeOf(head)];
  const least = changeBound * baseWhole;
  const candidates = [...new Map([...baseTimes, ...headTimes])]
    .map(([key, { frame }]) => ({
      frame,
      before: baseTimes.get(key)?.launches ?? base.map(() => 0),
      after: headTimes.get(key)?.launches ?? head.map(() => 0),
    }))
    .filter(({ before, after }) => Math.max(mean(before), mean(after)) > least);
  const hasRepeats = Math.min(base.length, head.length) > 1;
  const t = hasRepeats ? criticalT(base.length + head.length - 2, ERROR_RATE / Math.max(1, candidates.length)) : 0;
  const [baseSampling, headSampling] = [samplingVariance(base), samplingVariance(head)];

  /**
   * A compiler that inlines in some launches and not in others moves time between functions, and the t-test of so few
   * launches then finds nothing, however large the change. But a function has changed all the same if it takes longer
   * than the whole of the other side, or if its worst pair of launches still shows much of the change.
   */
  function holdsChange(before: number[], after: number[], ofSampling: number): boolean {
    if (confirmedNs === null) return false;
    const [slow, quick, quickWhole] = confirmedNs > 0 ? [after, before, baseWhole] : [before, after, headWhole];
    const leastGain = hasRepeats ? Math.min(...slow) - Math.max(...quick) : 0;
    const needed = Math.max(ofSampling, least, LARGE_SHARE * Math.abs(confirmedNs));
    return mean(slow) - quickWhole > Math.max(ofSampling, quickWhole) || leastGain > needed;
  }

  return candidates
    .flatMap(({ frame, before, after }) => {
      const [was, is] = [mean(before), mean(after)];
      const ofLaunches = hasRepeats
        ? t * Math.sqrt(variance(before) / before.length + variance(after) / after.length)
        : LUCK_OF_ONE_LAUNCH * Math.max(was, is);
      const ofSampling = SAMPLING_DEVIATIONS * Math.sqrt(baseSampling(was) + headSampling(is));
      const beyond = (factor: number): number => Math.max(ofLaunches, ofSampling) * Math.min(1, factor) + least;
      const isChange =
        is * scale[0] - was > beyond(scale[0]) ||
        was - is * scale[1] > beyond(scale[1]) ||
        holdsChange(before, after, ofSampling);
      return isChange ? [{ ...frame, base: was, head: is, difference: is - was }] : [];
    })
    .sort((a, b) => Math.abs(b.difference) - Math.abs(a.difference));
}

/** For a side that has no other to be set against. */
export function longestFunctions(recordings: Recording[], role: 'base' | 'head'): FunctionTime[] {
  return [...timesOf(recordings, innermost).values()]
    .map(({ frame, launches }) => ({ frame, ns: mean(launches) }))
    .sort((a, b) => b.ns - a.ns)
    .map(({ frame, ns }) => ({ ...frame, base: null, head: null, difference: null, [role]: ns }));
}
