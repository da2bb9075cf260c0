import { InputError } from '@perfbot/contracts';
import type { z } from 'zod';

export type Environment = Record<string, string | undefined>;

/** Reads settings from variables. An empty variable counts as unset, and an error names the variable. */
export function readEnvironment<Schema extends z.ZodType>(schema: Schema, env: Environment): z.output<Schema> {
  const given = Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined && value !== ''));
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const mistakes = parsed.error.issues.map(({ path, message }) => {
    if (path.length === 0) return message;
    const name = String(path[0]);
    return name in given ? `${name}: ${message}` : `${name} is not set.`;
  });
  throw new InputError(mistakes.join('\n'));
}
