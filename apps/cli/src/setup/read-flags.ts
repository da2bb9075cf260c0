import { InputError } from '@perfbot/contracts';
import type { z } from 'zod';

export function readFlags<Flags>(schema: z.ZodType<Flags>, given: unknown): Flags {
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  const flagOf = (key: unknown): string => String(key).replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
  throw new InputError(error.issues.map(({ path, message }) => `--${flagOf(path[0])}: ${message}.`).join('\n'));
}
