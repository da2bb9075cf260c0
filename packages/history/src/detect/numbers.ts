export type Numbers = Float64Array;

export function mapNumbers(length: number, valueAt: (index: number) => number): Numbers {
  const numbers = new Float64Array(length);
  for (let index = 0; index < length; index++) numbers[index] = valueAt(index);
  return numbers;
}

export function differences(values: Numbers): Numbers {
  return mapNumbers(Math.max(0, values.length - 1), (row) => (values[row + 1] ?? 0) - (values[row] ?? 0));
}

export function sortedSizes(values: Numbers): Numbers {
  return mapNumbers(values.length, (index) => Math.abs(values[index] ?? 0)).sort();
}

export function quantile(sorted: Numbers, share: number): number {
  return sorted[Math.round(share * (sorted.length - 1))] ?? 0;
}

/** Entry `n` is the sum of the first `n` values. */
export function runningSums(values: Numbers): Numbers {
  const sums = new Float64Array(values.length + 1);
  for (let index = 0; index < values.length; index++) sums[index + 1] = (sums[index] ?? 0) + (values[index] ?? 0);
  return sums;
}

export function dot(left: Numbers, right: Numbers): number {
  let total = 0;
  for (let index = 0; index < left.length; index++) total += (left[index] ?? 0) * (right[index] ?? 0);
  return total;
}

export function average(values: Numbers): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index] ?? 0;
  return total / values.length;
}
