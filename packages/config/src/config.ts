import { z } from 'zod';

const text = z.string('expected text').min(1, 'expected text');
const list = z.union([text.transform((one) => [one]), z.array(text)], 'expected text, or a list of texts');

export const configSchema = z.strictObject(
  {
    /** Where a command with no target runs. */
    targets: list.optional(),
    layout: z.enum(['default', 'classic'], 'expected default or classic').optional(),
    /** Shell commands that replace the automatic install and build. */
    build: list.optional(),
  },
  'expected keys with values',
);
export type Config = z.infer<typeof configSchema>;
