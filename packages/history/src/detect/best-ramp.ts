import { average, mapNumbers, type Numbers, runningSums } from './numbers.js';

const SHORTEST = 4;
const GRID = 20;

/** The even rise or fall between two level stretches that fits best, by least squares. */
export function bestRamp(values: Numbers): { from: number; to: number; size: number } {
  const { length } = values;
  const centre = average(values);
  const sums = runningSums(mapNumbers(length, (row) => (values[row] ?? 0) - centre));
  const sumsOfSums = runningSums(sums);
  let best = { from: 0, to: length - 1, size: 0, explained: 0 };
  const consider = (from: number, to: number): void => {
    const rows = to - from;
    if (from < 0 || to >= length || rows < SHORTEST) return;
    // A ramp is the mean of the steps at its rows.
    const product = ((sumsOfSums[from + 1] ?? 0) - (sumsOfSums[to + 1] ?? 0)) / rows;
    const total = (rows + 1) / 2 + (length - 1 - to);
    const squares = ((rows + 1) * (2 * rows + 1)) / (6 * rows) + (length - 1 - to) - (total * total) / length;
    const explained = (product * product) / squares;
    if (explained > best.explained) best = { from, to, size: product / squares, explained };
  };

  let stride = Math.ceil(length / GRID);
  for (let from = 0; from < length; from += stride) {
    for (let to = length - 1; to > from; to -= stride) consider(from, to);
  }
  while (stride >= 1) {
    const last = best;
    for (const early of [-stride, 0, stride]) {
      for (const late of [-stride, 0, stride]) consider(last.from + early, last.to + late);
    }
    if (best === last) stride >>= 1;
  }
  return best;
}
