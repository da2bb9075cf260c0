import { z } from 'zod';

export const timeSchema = z.iso.datetime();

export const repositorySchema = z
  .object({
    owner: z.string(),
    name: z.string(),
    forge: z.object({
      key: z.string().describe('Goes before the owner in a path, as in `gitea:acme`, where two forges have one name.'),
      name: z.string(),
    }),
    url: z.string().describe('Its page on its forge.'),
    links: z
      .object({ commit: z.string(), compare: z.string(), pull: z.string() })
      .describe('More of its pages there, with `{commit}`, `{base}` and `{head}`, or `{number}` to fill in.'),
    isPrivate: z.boolean(),
  })
  .meta({ id: 'Repository' });
export type Repository = z.infer<typeof repositorySchema>;

export const repositoryListSchema = z.object({
  repositories: z.array(repositorySchema.extend({ lastRunAt: timeSchema.nullable() })).describe('Latest run first.'),
  isComplete: z.boolean().describe("False when some are left out because a forge can't be reached."),
});
