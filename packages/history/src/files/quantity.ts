import { inCommonUnit, inNanoseconds, metricOf } from '@perfbot/formats/quantities';
import type { Direction } from './history-file.js';

export interface Quantity {
  metric: string;
  unit: string;
  direction: Direction | null;
  /** Null for a rate of zero, which is no time. */
  value: number | null;
}

/** As a suite would store it, so that an imported past and later results make one series. */
export function quantityOf(amount: number, ownUnit: string, ownDirection: Direction | null): Quantity {
  const time = inNanoseconds({ value: amount, unit: ownUnit, direction: ownDirection });
  const { value, unit } = inCommonUnit(time.value, time.unit);
  return { metric: metricOf(ownUnit), unit, direction: time.direction, value: Number.isFinite(value) ? value : null };
}
