// What a unit says about its number: which metric it is, and which way is better.
import { inCommonUnit, isRate, nanosecondsIn, numeratorOf, split } from './common-unit.js';
import type { Amount, Measure } from './format.js';
import type { Direction } from './reading.js';

const OPERATION = /^(?:op|iter|iteration|operation)s?$/i;
/** Nobody wants more of these a second. */
const WASTE =
  /(?:^|[^a-z])(?:alloc(?:ation|ated)?|gc|err(?:or)?|fail(?:ure|ed)?|fault|miss|drop(?:ped)?|timeout|retry|retrie|cycle|instruction)(?:e?s)?(?![a-z])/i;
const METRICS = new Map(Object.entries({ ns: 'time', B: 'size', 'B/s': 'throughput', '': 'value' }));

export const isPerOperation = (unit: string): boolean => OPERATION.test(split(unit)[1] ?? '');

const isOperationRate = (commonUnit: string): boolean =>
  commonUnit.endsWith('/s') && OPERATION.test(commonUnit.slice(0, -2));

/**
 * A time and a cost of one operation should be small, and a rate should be big.
 * `assumed` holds where the unit leaves it open.
 */
export function directionOf(unit: string, assumed: Direction = null): Direction {
  const base = numeratorOf(unit)?.base;
  const isWaste = WASTE.test(split(unit)[0]);
  if (base === 'ns') return 'smaller';
  if (isRate(unit)) return isWaste ? assumed : 'bigger';
  if (!isPerOperation(unit)) return assumed;
  if (base === 'B' || isWaste) return 'smaller';
  return assumed ?? (/\bhits?\b/i.test(unit) ? null : 'smaller');
}

/** For a figure beside a benchmark's time. A bare time may be a total, which grows with the count of calls. */
export function counterDirectionOf(unit: string): Direction {
  return nanosecondsIn(unit) === undefined ? directionOf(unit) : null;
}

export function measure(metric: string, amount: Amount, unit: string, direction = directionOf(unit)): Measure {
  return { metric, amount, unit, direction };
}

/** The time of a harness that gives both statistics. */
export function typicalTime(median: Amount, mean: Amount, unit: string): Measure {
  // The median is 0 when a call is shorter than a tick of the clock.
  const isMean = !median && Boolean(mean);
  return { ...measure('time', isMean ? mean : median, unit), mean, isMean };
}

/** For a number that has only its unit to be named by. Units that convert give one name. */
export function metricOf(unit: string): string {
  const common = inCommonUnit(1, unit).unit;
  return isOperationRate(common) ? 'time' : (METRICS.get(common) ?? common);
}

interface Quantity {
  value: number;
  unit: string;
  direction: Direction;
}

const OPPOSITE = { smaller: 'bigger', bigger: 'smaller' } as const;

/** Times and operations a second become nanoseconds an operation. Other units stay. */
export function inNanoseconds({ value, unit, direction }: Quantity): Quantity {
  const common = inCommonUnit(value, unit);
  if (common.unit === 'ns') return { ...common, direction };
  if (!isOperationRate(common.unit)) return { value, unit, direction };
  return { value: 1e9 / common.value, unit: 'ns', direction: direction && OPPOSITE[direction] };
}
