import { z } from 'zod';
import { commitIdSchema, idSchema, timeSchema } from '../common/schemas.js';
import { idBeside, type PullRequest, type Repository } from '../model.js';

export const userSchema = z.object({ login: z.string(), type: z.string().optional() });

export const isBot = (login: string): boolean => login.endsWith('[bot]');

/** Stands for the installation where the bot has a person's token. */
export const NO_INSTALLATION = 0;

export const repositorySchema = idSchema.extend({
  owner: userSchema,
  name: z.string(),
  html_url: z.string(),
  clone_url: z.string(),
  default_branch: z.string(),
  private: z.boolean(),
});

export function toRepository(
  found: z.infer<typeof repositorySchema>,
  { forge, accountId }: Pick<Repository, 'forge' | 'accountId'>,
): Repository {
  return {
    id: idBeside(accountId, found.id),
    forge,
    accountId,
    owner: found.owner.login,
    name: found.name,
    url: found.html_url,
    cloneUrl: found.clone_url,
    defaultBranch: found.default_branch,
    isPrivate: found.private,
  };
}

export const pullSchema = z
  .object({
    number: z.number(),
    user: userSchema.nullable(),
    updated_at: timeSchema,
    closed_at: timeSchema.nullable(),
    merged_at: timeSchema.nullable(),
    base: z.object({ ref: z.string(), sha: commitIdSchema, repo: idSchema }),
    head: z.object({
      ref: z.string(),
      sha: commitIdSchema,
      repo: z.object({ id: z.number(), name: z.string(), owner: userSchema }).nullable(),
    }),
  })
  .transform(
    ({ base, head, ...pull }): PullRequest => ({
      number: pull.number,
      author: pull.user?.login ?? null,
      isMerged: pull.merged_at !== null,
      updatedAt: pull.updated_at,
      closedAt: pull.closed_at,
      base: { branch: base.ref, commit: base.sha },
      head: {
        branch: head.ref,
        commit: head.sha,
        repository: head.repo && {
          owner: head.repo.owner.login,
          name: head.repo.name,
          isFork: head.repo.id !== base.repo.id,
        },
      },
    }),
  );
