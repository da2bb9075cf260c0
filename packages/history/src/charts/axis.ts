import { amountFormatter } from '@perfbot/report/text';

export interface Axis {
  low: number;
  high: number;
  ticks: number[];
  format: (value: number) => string;
  /** From 0 at `low` to 1 at `high`. What lies beyond is held at the end. */
  share: (value: number) => number;
}

/** Round numbers around the values. Rare far spikes are left outside, or they would flatten all the rest. */
export function axisFor(values: number[], unit: string, mustShow: number[] = []): Axis {
  const sorted = Float64Array.from(values).sort();
  const at = (share: number): number => sorted[Math.round(share * (sorted.length - 1))] ?? 0;
  const [usualLow, usualHigh] = [Math.min(at(0.05), ...mustShow), Math.max(at(0.95), ...mustShow)];
  const reach = 2 * (usualHigh - usualLow) || Infinity;
  const least = Math.min(usualLow, sorted.find((value) => value >= usualLow - reach) ?? 0);
  const most = Math.max(usualHigh, sorted.findLast((value) => value <= usualHigh + reach) ?? 0);

  const span = Math.max(most - least, Math.abs(most) * 1e-6);
  const rough = most === least ? Math.abs(most) / 50 || 1 : span / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10) * power;
  const margin = most === least ? 1 : 0;
  const first = Math.floor(least / step) - (least === 0 ? 0 : margin);
  const count = Math.max(1, Math.ceil(most / step) + margin - first);
  const ticks = Array.from({ length: count + 1 }, (_, tick) => Number(((first + tick) * step).toPrecision(12)));
  const [low, high] = [first * step, (first + count) * step];
  return {
    low,
    high,
    ticks,
    format: amountFormatter(ticks, unit),
    share: (value) => Math.min(1, Math.max(0, (value - low) / (high - low))),
  };
}
