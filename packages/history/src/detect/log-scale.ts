import { differences, mapNumbers, type Numbers, quantile, sortedSizes } from './numbers.js';

export interface Scaled {
  scaled: Numbers;
  unscale: (level: number) => number;
}

/**
 * Noise and changes are shares of the level, so they are judged on logarithms. Zero and below have none: there the
 * inverse hyperbolic sine stands in, which is straight near zero and a logarithm far from it.
 */
export function toLogScale(values: Numbers): Scaled {
  const tidy = (value: number): number => Number(value.toPrecision(10));
  if (values.every((value) => value > 0)) {
    const scaled = mapNumbers(values.length, (row) => Math.log(values[row] ?? 1));
    return { scaled, unscale: (level) => tidy(Math.exp(level)) };
  }
  const sizes = sortedSizes(values);
  const smallest = sizes.find((size) => size > 0) ?? 1;
  const knee = Math.max(smallest, 1e-12 * quantile(sizes, 1), 8 * quantile(sortedSizes(differences(values)), 0.5));
  return {
    scaled: mapNumbers(values.length, (row) => Math.asinh((values[row] ?? 0) / knee)),
    unscale: (level) => (Math.abs(level) < 1e-6 ? 0 : tidy(knee * Math.sinh(level))),
  };
}
