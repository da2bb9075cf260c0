import { chooseModel } from './choose-model.js';
import { isFlip, withoutBlips } from './false-steps.js';
import { type FittedTerm, isStep, shapeOf, withoutTerms } from './fit-terms.js';
import { toLogScale } from './log-scale.js';
import { WHITE_NOISE } from './noise-model.js';
import { average, dot, mapNumbers, type Numbers } from './numbers.js';
import { removeOutliers } from './remove-outliers.js';
import { scatterOf } from './scatter.js';
import { type Shift, sizeOf } from './shift.js';

/** A long series is taken in parts, each with some of its neighbours' rows to judge by. */
const [PART, MARGIN] = [1000, 250];
const NEAR = 20;

/** Values that mostly repeat, and never flick away and straight back. */
export function looksExact(values: Numbers): boolean {
  let repeats = 0;
  for (let row = 1; row < values.length; row++) {
    if (values[row] === values[row - 1]) repeats++;
    else if (values[row] === values[row - 2] || values[row] === values[row - 3]) return false;
  }
  return repeats >= Math.max(3, 0.6 * (values.length - 1));
}

export function exactShifts(values: Numbers, minRows: number): Shift[] {
  const shifts: Shift[] = [];
  for (let index = 1; index <= values.length - minRows; index++) {
    const [before = 0, after = 0] = [values[index - 1], values[index]];
    if (before !== after) shifts.push({ from: index - 1, index, before, after, isGradual: false, noise: null });
  }
  return shifts;
}

export function noisyShifts(values: Numbers, minRows: number): Shift[] {
  if (values.length <= PART + MARGIN) return shiftsOfPart(values, minRows);
  const shifts: Shift[] = [];
  for (let start = 0; start < values.length; start += PART) {
    const [offset, end] = [Math.max(0, start - MARGIN), start + PART];
    for (const found of shiftsOfPart(values.subarray(offset, end + MARGIN), minRows)) {
      const shift = { ...found, from: found.from + offset, index: found.index + offset };
      // Two parts may place one step a little apart, on either side of their border.
      const last = shifts.at(-1);
      const isKnown = last && shift.index < Math.min(last.index + 5, start + NEAR);
      if (isKnown || shift.index < start - 5 || shift.from >= end + 5) continue;
      if (last?.isGradual && shift.isGradual && shift.from < last.index) {
        Object.assign(last, { index: shift.index, after: shift.after });
      } else shifts.push(shift);
    }
  }
  return shifts;
}

function shiftsOfPart(raw: Numbers, minRows: number): Shift[] {
  if (raw.length < Math.max(4, 2 * minRows)) return [];
  const { scaled, unscale } = toLogScale(raw);
  const scatter = scatterOf(raw, scaled);
  const { values, rows, candidates } = removeOutliers(scaled, scatter, minRows);
  if (candidates.length === 0) return [];

  const centre = average(values);
  const centred = mapNumbers(values.length, (place) => (values[place] ?? 0) - centre);
  const deviations = mapNumbers(rows.length, (place) => scatter.deviations[rows[place] ?? 0] ?? 0);
  const { wander, base, terms } = chooseModel(centred, candidates, deviations, minRows);
  const residuals = withoutTerms(centred, base, terms);
  const fitted = (place: number): number =>
    terms.reduce((level, term) => level + term.size * shapeOf(term, place), centre + base);

  const surprises = wander.whiten(residuals);

  const shifts = terms
    .map((term) => (isStep(term) ? term : clearOfSteps(term, terms.filter(isStep))))
    .sort((one, other) => one.to - other.to)
    .map((term) => {
      const { from, to, size, evidence, price } = term;
      const around = (series: Numbers, reach: number): Numbers =>
        series.subarray(Math.max(0, from + 1 - reach), to + reach);
      const level = fitted(from) + (wander === WHITE_NOISE ? 0 : average(around(residuals, NEAR)));
      const before = unscale(level);
      const shareOf = (distance: number): number => sizeOf({ before, after: unscale(level + distance) });
      const near = around(surprises, 2 * NEAR);
      const noise = {
        share: Math.min(1, shareOf(Math.sqrt(dot(near, near) / near.length))),
        memory: wander.memory,
        humps: Math.min(100, shareOf(scatter.gap)),
        spikes: raw.length - rows.length,
        score: Math.sqrt(evidence),
        neededScore: Math.sqrt(price),
      };
      const place = { from: rows[from] ?? 0, index: rows[to] ?? 0 };
      return { ...place, before, after: unscale(level + size), isGradual: !isStep(term), noise };
    });
  return withoutBlips(shifts, 2 * minRows - 1).filter((shift) => scatter.gap > 0 || !isFlip(raw, shift));
}

/** Where a drift starts and ends is known only roughly, so a step just inside either end is taken as that end. */
function clearOfSteps(ramp: FittedTerm, steps: FittedTerm[]): FittedTerm {
  const rows = ramp.to - ramp.from;
  const from = Math.max(ramp.from, ...steps.map((step) => step.to).filter((row) => row < ramp.from + rows / 4));
  const to = Math.min(ramp.to, ...steps.map((step) => step.from).filter((row) => row > ramp.to - rows / 4));
  return { ...ramp, from, to, size: (ramp.size * (to - from)) / rows };
}
