import type { z } from 'zod';
import { matching, text } from './values.js';

const UNITS: [spellings: RegExp, seconds: number][] = [
  [/^ms$/, 0.001],
  [/^(s|secs?|seconds?)$/, 1],
  [/^(m|mins?|minutes?)$/, 60],
  [/^(h|hrs?|hours?)$/, 3600],
  [/^(d|days?)$/, 86_400],
];
const PART = /(\d{1,6}(?:\.\d+)?) ?([a-z]+) ?/g;

/** NaN unless all of the text is numbers with units. */
function secondsIn(written: string): number {
  const time = written.toLowerCase();
  if (time.replace(PART, '') !== '') return Number.NaN;
  return [...time.matchAll(PART)]
    .map(
      ([, amount, unit = '']) =>
        Number(amount) * (UNITS.find(([spellings]) => spellings.test(unit))?.[1] ?? Number.NaN),
    )
    .reduce((sum, seconds) => sum + seconds, 0);
}

/** In seconds. */
export const duration = text
  .refine((value) => secondsIn(value) > 0, 'expected a time such as 90s, 10m or 1h30m')
  .transform(secondsIn);

interface Timeouts {
  timeout?: number;
  'timeout-minutes'?: number;
}

/** A time limit under either of its keys, in seconds. */
export function timeoutKeys(description: string): Record<keyof Timeouts, z.ZodOptional<z.ZodType<number>>> {
  return {
    timeout: duration.describe(description).optional(),
    'timeout-minutes': matching(/^(?=.*[1-9])\d{1,6}(\.\d+)?$/, 'a number of minutes, such as 30')
      .transform((minutes) => Number(minutes) * 60)
      .describe('The same as `timeout`, as a workflow writes it.')
      .optional(),
  };
}

export function withOneTimeout<Keys extends Timeouts>(
  { 'timeout-minutes': timeout, ...rest }: Keys,
  { issues }: z.core.ParsePayload,
): Omit<Keys, 'timeout-minutes'> {
  if (timeout === undefined) return rest;
  const message = 'is the same as timeout. Keep one';
  if (rest.timeout !== undefined) issues.push({ code: 'custom', input: timeout, path: ['timeout-minutes'], message });
  return { ...rest, timeout };
}
