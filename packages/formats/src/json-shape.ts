import { z } from 'zod';
import { excerpt, FormatError } from './format-error.js';

export const amountSchema = z.union([z.number(), z.string(), z.null()], 'expected a number').optional();

/** What is found by following these keys, if anything. */
export function peek(value: unknown, ...keys: (string | number)[]): unknown {
  return keys.reduce(
    (parent, key) => (typeof parent === 'object' && parent !== null ? Reflect.get(parent, key) : undefined),
    value,
  );
}

/** Refuses a document of another shape, naming the key. */
export function decode<T>(schema: z.ZodType<T>, document: unknown): T {
  const { data, error } = schema.safeParse(document);
  if (!error) return data;
  const [issue] = error.issues;
  const path = excerpt(z.core.toDotPath(issue?.path ?? []));
  throw new FormatError(`The JSON has a wrong value at ${path}: ${issue?.message.replace('Invalid input: ', '')}.`);
}
