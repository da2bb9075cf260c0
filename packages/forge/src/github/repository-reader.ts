import { decodeText } from '@perfbot/formats/decode-text';
import { z } from 'zod';
import { firstParents } from '../common/first-parents.js';
import { commitIdSchema, commitSchema, timeSchema } from '../common/schemas.js';
import { orNull } from '../common/status-error.js';
import { readJsonInTurns } from '../in-turns.js';
import type { Commit, Comparison, FileList, PullRequest, Sighting } from '../model.js';
import type { RepositoryReader } from '../repository-access.js';
import { differingPaths, listFiles, treeSchema } from './file-list.js';
import { RepositoryClient } from './repository-client.js';
import { pullSchema, repositorySchema, toRepository } from './schemas.js';

const MAX_COMPARED_FILES = 300;

/** `paths` is null when GitHub cut the list. */
type ComparedFiles = Comparison & { paths: string[] | null };

const mergeBaseSchema = z.object({ merge_base_commit: z.object({ sha: commitIdSchema }) });
const comparisonSchema = mergeBaseSchema
  .extend({
    total_commits: z.number(),
    commits: z.array(commitSchema),
    files: z.array(z.object({ filename: z.string(), previous_filename: z.string().optional() })).optional(),
  })
  .transform(
    ({ merge_base_commit, total_commits, commits, files }): ComparedFiles => ({
      mergeBase: merge_base_commit.sha,
      commits,
      isTruncated: total_commits > commits.length,
      paths:
        files && files.length < MAX_COMPARED_FILES
          ? files.flatMap(({ filename, previous_filename }) => [filename, previous_filename ?? []].flat())
          : null,
    }),
  );

const issueEventSchema = z.object({ event: z.string(), commit_id: z.string().nullish() });
const activitySchema = z.object({ after: z.string(), timestamp: timeSchema, activity_type: z.string() });
const fileSchema = z.object({ type: z.literal('file'), encoding: z.literal('base64'), content: z.string() });

export class GitHubReader extends RepositoryClient implements RepositoryReader {
  async canWrite(username: string): Promise<boolean> {
    const schema = z.object({ permission: z.string() });
    const grant = await orNull(this.request('GET /collaborators/{username}/permission', { username }, schema), 404);
    return grant?.permission === 'admin' || grant?.permission === 'write';
  }

  async isInTeam(team_slug: string, username: string): Promise<boolean> {
    const route = 'GET /orgs/{org}/teams/{team_slug}/memberships/{username}';
    const parameters = { org: this.repository.owner, team_slug, username };
    const membership = await orNull(this.connection.request(route, parameters, z.object({ state: z.string() })), 404);
    return membership?.state === 'active';
  }

  async hasTeam(team_slug: string): Promise<boolean> {
    const parameters = { org: this.repository.owner, team_slug, per_page: 1 };
    const members = this.connection.request('GET /orgs/{org}/teams/{team_slug}/members', parameters, z.unknown());
    return (await orNull(members, 404)) !== null;
  }

  pull(pull_number: number): Promise<PullRequest | null> {
    return orNull(this.request('GET /pulls/{pull_number}', { pull_number }, pullSchema), 404, 410);
  }

  async pullCommits(pull_number: number): Promise<Commit[]> {
    const commits: Commit[] = [];
    for await (const commit of this.list('GET /pulls/{pull_number}/commits', { pull_number }, commitSchema)) {
      commits.push(commit);
    }
    return commits;
  }

  async mergedAs(issue_number: number): Promise<string | null> {
    for await (const event of this.list('GET /issues/{issue_number}/events', { issue_number }, issueEventSchema)) {
      if (event.event === 'merged') return event.commit_id ?? null;
    }
    return null;
  }

  commit(ref: string): Promise<Commit | null> {
    // The pages are those of the changed files, which nobody here reads.
    return orNull(this.request('GET /commits/{ref}', { ref, per_page: 1 }, commitSchema), 404, 409, 422);
  }

  tip(branch: string): Promise<Commit | null> {
    return this.commit(`heads/${branch}`);
  }

  firstParents(id: string): AsyncGenerator<Commit> {
    return firstParents(id, (sha) => this.request('GET /commits', { sha, per_page: 100 }, commitSchema.array()));
  }

  async pullOf(commit_sha: string): Promise<PullRequest | null> {
    const request = this.request('GET /commits/{commit_sha}/pulls', { commit_sha }, z.array(pullSchema));
    const pulls = await orNull(request, 403, 404, 409, 422);
    const merged = (pulls ?? []).filter(({ isMerged }) => isMerged);
    return merged.sort((a, b) => (a.closedAt ?? 0) - (b.closedAt ?? 0))[0] ?? null;
  }

  compare(base: string, head: string): Promise<ComparedFiles | null> {
    return orNull(this.request('GET /compare/{basehead}', { basehead: `${base}...${head}` }, comparisonSchema), 404);
  }

  /** Only the first page has the changed files, which are slow to work out. */
  async mergeBase(base: string, head: string): Promise<string | null> {
    const parameters = { basehead: `${base}...${head}`, per_page: 1, page: 2 };
    const comparison = await orNull(this.request('GET /compare/{basehead}', parameters, mergeBaseSchema), 404);
    return comparison?.merge_base_commit.sha ?? null;
  }

  async changedPaths(base: string, head: string): Promise<string[] | null> {
    const comparison = await this.compare(base, head);
    if (!comparison) return null;
    const { mergeBase, paths } = comparison;
    return paths ?? differingPaths(...(await Promise.all([this.files(mergeBase), this.files(head)])));
  }

  files(commit: string): Promise<FileList> {
    return listFiles(async (tree_sha, isRecursive) => {
      // Any value of `recursive` means yes.
      const request = this.within('GET /git/trees/{tree_sha}', { tree_sha, ...(isRecursive && { recursive: '1' }) });
      return treeSchema.parse((await this.connection.send(...request, readJsonInTurns)).data);
    }, commit);
  }

  async lookUp(owner: string, repo: string): Promise<RepositoryReader | null> {
    const found = await orNull(this.request('GET', { owner, repo }, repositorySchema), 403, 404, 451);
    return found && new GitHubReader(this.connection, toRepository(found, this.repository));
  }

  async lastPush({ head: { repository, branch } }: PullRequest): Promise<Sighting | null> {
    if (!repository) return null;
    const parameters = { owner: repository.owner, repo: repository.name, ref: `refs/heads/${branch}`, per_page: 1 };
    const log = await orNull(this.request('GET /activity', parameters, z.array(activitySchema)), 403, 404, 422);
    const last = log?.[0];
    return last && last.activity_type !== 'branch_deletion' ? { commit: last.after, at: last.timestamp } : null;
  }

  async file(path: string, ref?: string): Promise<{ text: string } | 'unreadable' | null> {
    const entry = await orNull(this.request('GET /contents/{path}', { path, ...(ref && { ref }) }, z.unknown()), 404);
    if (entry === null) return null;
    const file = fileSchema.safeParse(entry);
    return file.success ? { text: decodeText(Buffer.from(file.data.content, 'base64')) } : 'unreadable';
  }
}
