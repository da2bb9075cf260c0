import { z } from 'zod';
import type { Connection } from './connection.js';
import { differingPaths, listFiles, treeSchema } from './file-list.js';
import { orNull } from './github-error.js';
import { readJsonInTurns } from './in-turns.js';
import type { Commit, Comparison, FileList, PullRequest, Repository, Sighting } from './model.js';
import { commitIdSchema, commitSchema, pullSchema, repositorySchema, timeSchema } from './schemas.js';

const MAX_COMPARED_FILES = 300;

const mergeBaseSchema = z.object({ merge_base_commit: z.object({ sha: commitIdSchema }) });
const comparisonSchema = mergeBaseSchema
  .extend({
    total_commits: z.number(),
    commits: z.array(commitSchema),
    files: z.array(z.object({ filename: z.string(), previous_filename: z.string().optional() })).optional(),
  })
  .transform(
    ({ merge_base_commit, total_commits, commits, files }): Comparison => ({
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

/** What the bot reads of one repository. Null means that GitHub has no such thing; any other failure throws. */
export class RepositoryReader {
  constructor(
    private readonly connection: Connection,
    readonly repository: Repository,
  ) {}

  /** Counts every grant: direct, through a team, and through the organisation. */
  async canWrite(username: string): Promise<boolean> {
    const schema = z.object({ permission: z.string() });
    const grant = await orNull(this.#get('/collaborators/{username}/permission', { username }, schema), 404);
    return grant?.permission === 'admin' || grant?.permission === 'write';
  }

  /** For a team of the repository's owner. An invitation is not a membership. */
  async isInTeam(team_slug: string, username: string): Promise<boolean> {
    const route = 'GET /orgs/{org}/teams/{team_slug}/memberships/{username}';
    const parameters = { org: this.repository.owner, team_slug, username };
    const membership = await orNull(this.connection.request(route, parameters, z.object({ state: z.string() })), 404);
    return membership?.state === 'active';
  }

  /** To GitHub, nobody is in a team that doesn't exist, so a misspelt one shows only here. */
  async hasTeam(team_slug: string): Promise<boolean> {
    const parameters = { org: this.repository.owner, team_slug, per_page: 1 };
    const members = this.connection.request('GET /orgs/{org}/teams/{team_slug}/members', parameters, z.unknown());
    return (await orNull(members, 404)) !== null;
  }

  pull(pull_number: number): Promise<PullRequest | null> {
    return orNull(this.#get('/pulls/{pull_number}', { pull_number }, pullSchema), 404, 410);
  }

  /** Oldest first, and 250 at most. */
  async pullCommits(pull_number: number): Promise<Commit[]> {
    const commits: Commit[] = [];
    for await (const commit of this.#list('/pulls/{pull_number}/commits', { pull_number }, commitSchema)) {
      commits.push(commit);
    }
    return commits;
  }

  /** The base branch's tip just after the pull request was merged. */
  async mergedAs(issue_number: number): Promise<string | null> {
    for await (const event of this.#list('/issues/{issue_number}/events', { issue_number }, issueEventSchema)) {
      if (event.event === 'merged') return event.commit_id ?? null;
    }
    return null;
  }

  /** `ref` is a branch, a tag, or a commit id that may be abbreviated. */
  commit(ref: string): Promise<Commit | null> {
    // The pages are those of the changed files, which nobody here reads.
    return orNull(this.#get('/commits/{ref}', { ref, per_page: 1 }, commitSchema), 404, 409, 422);
  }

  /** A commit and its first parents, newest first, at a request for about a hundred. */
  async *firstParents(id: string): AsyncGenerator<Commit> {
    let page = new Map<string, Commit>();
    for (let next: string | undefined = id; next !== undefined; ) {
      if (!page.has(next)) {
        const listed: Commit[] = await this.#get('/commits', { sha: next, per_page: 100 }, z.array(commitSchema));
        page = new Map(listed.map((commit) => [commit.id, commit]));
      }
      const commit: Commit | undefined = page.get(next);
      if (commit) yield commit;
      next = commit?.parents[0];
    }
  }

  /** The merged pull request that brought a commit in. */
  async pullOf(commit_sha: string): Promise<PullRequest | null> {
    const pulls = await orNull(
      this.#get('/commits/{commit_sha}/pulls', { commit_sha }, z.array(pullSchema)),
      403,
      404,
      409,
      422,
    );
    const merged = (pulls ?? []).filter(({ isMerged }) => isMerged);
    return merged.sort((a, b) => (a.closedAt ?? 0) - (b.closedAt ?? 0))[0] ?? null;
  }

  /** Null too when the two share no history. */
  compare(base: string, head: string): Promise<Comparison | null> {
    return orNull(this.#get('/compare/{basehead}', { basehead: `${base}...${head}` }, comparisonSchema), 404);
  }

  /** As a comparison's `mergeBase`. Only the first page has the changed files, which are slow to work out. */
  async mergeBase(base: string, head: string): Promise<string | null> {
    const parameters = { basehead: `${base}...${head}`, per_page: 1, page: 2 };
    const comparison = await orNull(this.#get('/compare/{basehead}', parameters, mergeBaseSchema), 404);
    return comparison?.merge_base_commit.sha ?? null;
  }

  /** As a comparison's `paths`, with no limit short of GitHub's for `files`. Null when even that is passed. */
  async changedPaths(base: string, head: string): Promise<string[] | null> {
    const comparison = await this.compare(base, head);
    if (!comparison) return null;
    const { mergeBase, paths } = comparison;
    return paths ?? differingPaths(...(await Promise.all([this.files(mergeBase), this.files(head)])));
  }

  files(commit: string): Promise<FileList> {
    return listFiles(async (tree_sha, isRecursive) => {
      // Any value of `recursive` means yes.
      const parameters = this.#within({ tree_sha, ...(isRecursive && { recursive: '1' }) });
      const route = 'GET /repos/{owner}/{repo}/git/trees/{tree_sha}';
      return treeSchema.parse((await this.connection.send(route, parameters, readJsonInTurns)).data);
    }, commit);
  }

  /** Any repository that this installation can see, as it is now: a public one, or one of its own. */
  async lookUp(owner: string, repo: string): Promise<RepositoryReader | null> {
    const found = await orNull(this.#get('', { owner, repo }, repositorySchema), 403, 404, 451);
    const { installationId } = this.repository;
    return found && new RepositoryReader(this.connection, { ...found, installationId });
  }

  /** The last push to a pull request's branch, as its own repository logged it. Null when that log is out of reach. */
  async lastPush({ repository, branch }: PullRequest['head']): Promise<Sighting | null> {
    if (!repository) return null;
    const parameters = { owner: repository.owner, repo: repository.name, ref: `refs/heads/${branch}`, per_page: 1 };
    const log = await orNull(this.#get('/activity', parameters, z.array(activitySchema)), 403, 404, 422);
    const last = log?.[0];
    return last && last.activity_type !== 'branch_deletion' ? { commit: last.after, at: last.timestamp } : null;
  }

  /** By default, of the default branch. `unreadable` is a folder, a link, or a file too large for GitHub to show. */
  async file(path: string, ref?: string): Promise<{ text: string } | 'unreadable' | null> {
    const entry = await orNull(this.#get('/contents/{path}', { path, ...(ref && { ref }) }, z.unknown()), 404);
    if (entry === null) return null;
    const file = fileSchema.safeParse(entry);
    return file.success ? { text: Buffer.from(file.data.content, 'base64').toString() } : 'unreadable';
  }

  #get<Schema extends z.ZodType>(path: string, parameters: object, schema: Schema): Promise<z.output<Schema>> {
    return this.connection.request(`GET /repos/{owner}/{repo}${path}`, this.#within(parameters), schema);
  }

  #list<Schema extends z.ZodType>(path: string, parameters: object, item: Schema): AsyncIterable<z.output<Schema>> {
    return this.connection.list(`GET /repos/{owner}/{repo}${path}`, this.#within(parameters), item);
  }

  #within(parameters: object): Record<string, unknown> {
    return { owner: this.repository.owner, repo: this.repository.name, ...parameters };
  }
}
