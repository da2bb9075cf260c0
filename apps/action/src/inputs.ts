import { getInput } from '@actions/core';
import { InputError } from '@perfbot/contracts';
import { z } from 'zod';

/** With the most targets that a run may have, this stays within a matrix's 256 jobs. */
export const MAX_SHARDS = 20;

const shards = `expected a whole number from 1 to ${MAX_SHARDS}`;
const schema = z.object({
  step: z.enum(['plan', 'measure', 'report'], 'expected plan, measure or report'),
  plan: z.string().optional(),
  job: z.coerce.number("expected one of the plan's jobs").optional(),
  runners: z.string('names none'),
  shards: z.coerce.number(shards).int(shards).min(1, shards).max(MAX_SHARDS, shards),
  name: z.string('is empty').regex(/^[a-z\d][\w-]*$/i, 'expected letters, digits and hyphens, with no @'),
  sandbox: z.enum(['docker', 'process'], 'expected docker or process').optional(),
  'fail-on': z.enum(['worse'], 'expected worse, or nothing').optional(),
  token: z.string('is empty'),
});

export type Inputs = z.infer<typeof schema>;

/** The defaults are in action.yml. */
export function readInputs(): Inputs {
  const parsed = schema.safeParse(
    Object.fromEntries(Object.keys(schema.shape).map((name) => [name, getInput(name) || undefined])),
  );
  if (parsed.success) return parsed.data;
  throw new InputError(
    parsed.error.issues.map(({ path, message }) => `The input ${path.join()}: ${message}.`).join('\n'),
  );
}
