import { z } from 'zod';
import type { Commit } from '../model.js';

export const timeSchema = z.iso.datetime({ offset: true }).transform((text) => Date.parse(text));
export const commitIdSchema = z.string().regex(/^([\da-f]{40}|[\da-f]{64})$/);
export const idSchema = z.object({ id: z.number() });
/** Either end of a push. Null where the ref wasn't there. */
export const pushedIdSchema = commitIdSchema.transform((id) => (/^0+$/.test(id) ? null : id));

export const commitSchema = z
  .object({
    sha: commitIdSchema,
    parents: z.array(z.object({ sha: commitIdSchema })),
    commit: z.object({
      message: z.string(),
      author: z.object({ name: z.string().optional(), date: z.string().optional() }).nullable(),
    }),
    author: z.object({ login: z.string().optional() }).nullish(),
  })
  .transform(
    ({ sha, parents, commit, author }): Commit => ({
      id: sha,
      parents: parents.map((parent) => parent.sha),
      message: commit.message,
      authorDate: commit.author?.date ?? null,
      author: { name: commit.author?.name ?? '', login: author?.login || null },
    }),
  );

export function toTimestamp(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');
}
