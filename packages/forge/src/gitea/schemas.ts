import { z } from 'zod';
import { commitIdSchema, idSchema, timeSchema } from '../common/schemas.js';

export const userSchema = idSchema.extend({ login: z.string() });

export const repositorySchema = idSchema.extend({
  owner: userSchema.extend({ visibility: z.string() }),
  name: z.string(),
  html_url: z.string(),
  clone_url: z.string(),
  default_branch: z.string(),
  private: z.boolean(),
  /** The caller's. `push` and `pull` are about the code alone. */
  permissions: z.object({ admin: z.boolean(), push: z.boolean(), pull: z.boolean() }),
});
export type RepositoryJson = z.infer<typeof repositorySchema>;

/** Times stay as they were written, since a text is stored as a webhook would have brought it. */
const writtenTime = z.iso.datetime({ offset: true });

export const textSchema = idSchema.extend({
  user: userSchema.nullable(),
  /** Set on what was migrated from elsewhere, whose `user` is whoever moved it. */
  original_author: z.string().nullish(),
  body: z.string().nullish(),
  html_url: z.string(),
  created_at: writtenTime,
  updated_at: writtenTime,
});
export type Text = z.infer<typeof textSchema>;

export const issueSchema = textSchema.extend({
  number: z.number(),
  state: z.string(),
  pull_request: z.object({}).nullish(),
});

const endSchema = z.object({
  /** The branch. It is empty for a head that was pushed to `refs/for/BRANCH`. */
  label: z.string(),
  /** Where the branch is at this moment, even once the pull request is closed. Null when it is gone. */
  sha: commitIdSchema.nullable().catch(null),
  repo_id: z.number(),
  repo: z.object({ name: z.string(), owner: userSchema }).nullish(),
});

export const pullSchema = issueSchema.extend({
  base: endSchema,
  head: endSchema,
  merge_base: commitIdSchema.nullable().catch(null),
  merged: z.boolean(),
  merge_commit_sha: commitIdSchema.nullable().catch(null),
  closed_at: writtenTime.nullish(),
});
export type PullJson = z.infer<typeof pullSchema>;

/** Anyone who can read a repository can push to `refs/for/BRANCH`, and that pull request names it as its head's. */
export const isFromFork = ({ base, head }: PullJson): boolean => head.repo_id !== base.repo_id || head.label === '';

export const timeOf = (written: string): number => timeSchema.parse(written);
