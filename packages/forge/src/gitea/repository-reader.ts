import { decodeText } from '@perfbot/formats/decode-text';
import { z } from 'zod';
import { firstParents } from '../common/first-parents.js';
import { commitSchema } from '../common/schemas.js';
import { orNull } from '../common/status-error.js';
import type { Commit, Comparison, FileList, PullRequest, Repository, Sighting } from '../model.js';
import type { RepositoryReader } from '../repository-access.js';
import { BRIEF, compare, mergeBase, readCommit, readHistory, resolve } from './commits.js';
import { all, type Connection } from './connection.js';
import { canWrite, findTeam, isInTeam } from './people.js';
import { readLastPush, readPull } from './pulls.js';
import type { Repositories } from './repositories.js';
import { RepositoryClient } from './repository-client.js';
import { pullSchema } from './schemas.js';
import { differingPaths, listFiles } from './trees.js';

/** One that is too large comes with its size, and no content. */
const fileSchema = z
  .object({ type: z.literal('file'), size: z.number(), content: z.string().nullish() })
  .refine(({ size, content }) => size === 0 || content);

export class GiteaReader extends RepositoryClient implements RepositoryReader {
  constructor(
    connection: Connection,
    repository: Repository,
    private readonly repositories: Repositories,
  ) {
    super(connection, repository);
  }

  canWrite(login: string): Promise<boolean> {
    return canWrite(this, login);
  }

  isInTeam(team: string, login: string): Promise<boolean> {
    return isInTeam(this, team, login);
  }

  async hasTeam(team: string): Promise<boolean> {
    return (await findTeam(this, team)) !== null;
  }

  pull(number: number): Promise<PullRequest | null> {
    return readPull(this, number);
  }

  async pullCommits(number: number): Promise<Commit[]> {
    return (await all(this.list('GET /pulls/{number}/commits', { number, ...BRIEF }, commitSchema))).reverse();
  }

  async mergedAs(number: number): Promise<string | null> {
    return (await this.request('GET /pulls/{number}', { number }, pullSchema)).merge_commit_sha;
  }

  async pullOf(sha: string): Promise<PullRequest | null> {
    const pull = await orNull(this.request('GET /commits/{sha}/pull', { sha }, pullSchema), 403, 404);
    return pull && this.pull(pull.number);
  }

  lastPush(pull: PullRequest): Promise<Sighting> {
    return readLastPush(this, pull);
  }

  commit(ref: string): Promise<Commit | null> {
    return readCommit(this, ref);
  }

  tip(branch: string): Promise<Commit | null> {
    return readCommit(this, `refs/heads/${branch}`);
  }

  firstParents(commit: string): AsyncIterable<Commit> {
    return firstParents(commit, (id) => readHistory(this, id));
  }

  compare(base: string, head: string): Promise<Comparison | null> {
    return compare(this, base, head);
  }

  mergeBase(base: string, head: string): Promise<string | null> {
    return mergeBase(this, base, head);
  }

  async changedPaths(base: string, head: string): Promise<string[] | null> {
    const to = await resolve(this, head);
    const from = to && (await mergeBase(this, base, to));
    return from && to ? differingPaths(this, from, to) : null;
  }

  files(commit: string): Promise<FileList> {
    return listFiles(this, commit);
  }

  async file(path: string, ref?: string): Promise<{ text: string } | 'unreadable' | null> {
    const entry = await orNull(this.request('GET /contents/{path}', { path, ref }, z.unknown()), 404);
    // Forgejo gives an empty list for any path of an empty repository.
    if (entry === null || (Array.isArray(entry) && entry.length === 0)) return null;
    const file = fileSchema.safeParse(entry);
    return file.success ? { text: decodeText(Buffer.from(file.data.content ?? '', 'base64')) } : 'unreadable';
  }

  /** The bot's one token sees what every owner has shown it, and no owner may borrow another's. */
  async lookUp(owner: string, name: string): Promise<RepositoryReader | null> {
    const found = await this.repositories.byName(owner, name);
    if (!found?.pull) return null;
    const { repository } = found;
    const isInReach = !repository.isPrivate || repository.accountId === this.repository.accountId;
    return isInReach ? new GiteaReader(this.connection, repository, this.repositories) : null;
  }
}
