import { z } from 'zod';

/** How one side's measurements lie, in the result's unit. */
const spreadSchema = z.object({
  /** One value for each launch, or for each round of a command. Verdicts rest on these. */
  launches: z.array(z.number()),
  /** Up to 200 evenly spaced quantiles of all timed slices, in ascending order. A command has none. */
  slices: z.array(z.number()),
});
export type Spread = z.infer<typeof spreadSchema>;

export const distributionSchema = z.object({ base: spreadSchema.nullable(), head: spreadSchema.nullable() });
export type Distribution = z.infer<typeof distributionSchema>;

/** In the zip: a list for each comparison, with a distribution or null for each of its results. */
export const DISTRIBUTIONS_FILE = 'distributions.json';
