import { z } from 'zod';

export const httpUrl = z
  .url({ protocol: /^https?$/, error: 'expected an http or https address' })
  .transform((url) => new URL(url).href.replace(/\/+$/, ''));

export const count = z.coerce.number('expected a number').int('expected a whole number').positive('expected 1 or more');

/** Entries with commas or spaces between them. */
export function listOf<Entry>(entry: z.ZodType<Entry, string>): z.ZodType<Entry[], string> {
  return z
    .string()
    .transform((text) => text.split(/[\s,]+/).filter((word) => word !== ''))
    .pipe(z.array(entry));
}
