import { z } from 'zod';
import { commitIdSchema, timeSchema } from '../common/schemas.js';
import type { RepositoryClient } from './repository-client.js';

/** They are listed with the newest commit first. */
const MAX_BRANCHES = 200;
const NO_COMMIT = '0'.repeat(40);

const activitySchema = z.object({
  op_type: z.string(),
  ref_name: z.string(),
  content: z.string(),
  created: timeSchema,
});
const contentSchema = z.object({ HeadCommit: z.object({ Sha1: commitIdSchema }), CompareURL: z.string() });
const branchSchema = z.object({ name: z.string(), commit: z.object({ id: commitIdSchema, timestamp: timeSchema }) });

/** As a webhook has it. */
export type Push = Record<'ref' | 'before' | 'after', string>;
export type Tips = Map<string, string>;

/** From the repository's activity, oldest first. That leaves out people who keep theirs private. */
export async function readLoggedPushes(client: RepositoryClient, since: number): Promise<Push[]> {
  const pushes: Push[] = [];
  for await (const { op_type, ref_name, content, created } of client.list(
    'GET /activities/feeds',
    {},
    activitySchema,
  )) {
    if (created < since) break;
    if (!['commit_repo', 'mirror_sync_push'].includes(op_type) || !content.startsWith('{')) continue;
    const { data } = contentSchema.safeParse(JSON.parse(content));
    if (!data) continue;
    const before = /\/([\da-f]{40,64})\.\.\./.exec(data.CompareURL)?.[1] ?? NO_COMMIT;
    const ref = ref_name.startsWith('refs/') ? ref_name : `refs/heads/${ref_name}`;
    pushes.unshift({ ref, before, after: data.HeadCommit.Sha1 });
  }
  return pushes;
}

/** The branches that have moved since they were last read. With no earlier reading, those with a recent commit. */
export async function readMovedTips(
  client: RepositoryClient,
  earlier: Tips | null,
  since: number,
): Promise<{ tips: Tips; pushes: Push[] }> {
  const tips: Tips = new Map();
  const pushes: Push[] = [];
  for await (const { name, commit } of client.list('GET /branches', {}, branchSchema)) {
    const before = earlier?.get(name);
    if (before ? before !== commit.id : commit.timestamp >= since)
      pushes.push({ ref: `refs/heads/${name}`, before: before ?? NO_COMMIT, after: commit.id });
    if (tips.set(name, commit.id).size === MAX_BRANCHES) break;
  }
  return { tips, pushes };
}
