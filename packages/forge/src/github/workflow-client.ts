import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { timeSchema } from '../common/schemas.js';
import type { Posting } from '../events.js';
import type { ForgeKind } from '../forge.js';
import { idOn, type PullRequest } from '../model.js';
import type { RepositoryReader, ThreadWriter } from '../repository-access.js';
import { connectAsUser } from './client.js';
import { decodeEvents } from './events.js';
import { RepositoryClient } from './repository-client.js';
import { GitHubReader } from './repository-reader.js';
import { NO_INSTALLATION, pullSchema, repositorySchema, toRepository, userSchema } from './schemas.js';
import { GitHubWriter } from './thread-writer.js';

const viewerSchema = z.object({ viewer: z.object({ login: z.string() }) });
const commentSchema = z.object({
  user: userSchema.nullable(),
  body: z.string().nullish(),
  html_url: z.string(),
  created_at: timeSchema,
  updated_at: timeSchema,
});

const artifactSchema = z.object({ id: z.number(), name: z.string(), size_in_bytes: z.number() });

/** A zip that a job has uploaded. */
export interface Artifact {
  id: number;
  name: string;
  bytes: number;
  download(): Promise<Buffer>;
}

export interface ThreadComment {
  url: string;
  body: string;
  /** Null where the account is gone. */
  author: string | null;
  /** The token's own account wrote it. */
  isOwn: boolean;
  wasEdited: boolean;
}

/** A repository, with the token that a job of one of its workflows has. */
export class WorkflowClient extends RepositoryClient {
  readonly reader: RepositoryReader = new GitHubReader(this.connection, this.repository);
  readonly writer: ThreadWriter = new GitHubWriter(this.connection, this.repository, () => this.#login());
  #viewer: Promise<string> | undefined;

  static async open(
    forge: ForgeKind,
    where: { apiUrl: string; fullName: string; token: string },
    signal: AbortSignal,
  ): Promise<WorkflowClient> {
    const connection = connectAsUser(where.apiUrl, signal, where.token);
    const [owner, repo] = where.fullName.split('/');
    const found = await connection.request('GET /repos/{owner}/{repo}', { owner, repo }, repositorySchema);
    return new WorkflowClient(
      connection,
      toRepository(found, { forge: forge.key, accountId: idOn(forge, NO_INSTALLATION) }),
    );
  }

  /** Null for an event that is no new comment. */
  static postingOf(forge: ForgeKind, payload: unknown): Posting | null {
    return decodeEvents(forge, 'issue_comment', payload).find((event) => event.kind === 'posting') ?? null;
  }

  /** Oldest first. */
  async *comments(issue_number: number): AsyncGenerator<ThreadComment> {
    const login = await this.#login();
    for await (const one of this.list('GET /issues/{issue_number}/comments', { issue_number }, commentSchema)) {
      const wasEdited = one.updated_at !== one.created_at;
      const author = one.user?.login ?? null;
      yield { url: one.html_url, body: one.body ?? '', author, isOwn: author === login, wasEdited };
    }
  }

  openPullsFrom(owner: string, branch: string): AsyncIterable<PullRequest> {
    return this.list('GET /pulls', { state: 'open', head: `${owner}:${branch}` }, pullSchema);
  }

  async artifactsOf(run_id: number): Promise<Artifact[]> {
    const all: Artifact[] = [];
    for await (const one of this.list(
      'GET /actions/runs/{run_id}/artifacts',
      { run_id },
      artifactSchema,
      'artifacts',
    )) {
      const request = this.within('GET /actions/artifacts/{id}/zip', { id: one.id });
      const download = async (): Promise<Buffer> => (await this.connection.send(...request, buffer)).data as Buffer;
      all.push({ id: one.id, name: one.name, bytes: one.size_in_bytes, download });
    }
    return all;
  }

  /** `GET /user` refuses a job's token. */
  #login(): Promise<string> {
    this.#viewer ??= this.connection
      .graphql('query { viewer { login } }', {}, viewerSchema)
      .then(({ viewer }) => viewer.login);
    return this.#viewer;
  }
}
