import { z } from 'zod';

export const timeSchema = z.iso.datetime();

export const repositorySchema = z
  .object({
    owner: z.string(),
    name: z.string(),
    url: z.string().describe('Its page on GitHub.'),
    isPrivate: z.boolean(),
  })
  .meta({ id: 'Repository' });
export type Repository = z.infer<typeof repositorySchema>;

export const repositoryListSchema = z.object({
  repositories: z.array(repositorySchema.extend({ lastRunAt: timeSchema.nullable() })).describe('Latest run first.'),
  isComplete: z.boolean().describe("False when some are left out because GitHub didn't say who may read them."),
});
