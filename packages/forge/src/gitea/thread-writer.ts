import { z } from 'zod';
import { idSchema, toTimestamp } from '../common/schemas.js';
import { orNull, StatusError } from '../common/status-error.js';
import type { IssueText, Reactable, Reaction, Repository, Written } from '../model.js';
import { isSameName } from '../model.js';
import type { ThreadWriter } from '../repository-access.js';
import { all, type Connection } from './connection.js';
import { RepositoryClient } from './repository-client.js';
import { issueSchema, type Text, textSchema } from './schemas.js';

const LABEL_COLOUR = '#ededed';
const labelSchema = idSchema.extend({ name: z.string() });
const numberedSchema = issueSchema.transform((issue) => ({ ...issue, id: issue.number }));

const written = ({ id, html_url: url }: Text): Written => ({ id, url });

export class GiteaWriter extends RepositoryClient implements ThreadWriter {
  constructor(
    connection: Connection,
    repository: Repository,
    private readonly ownLogin: () => Promise<string>,
  ) {
    super(connection, repository);
  }

  async react({ kind, id }: Reactable, content: Reaction): Promise<void> {
    await this.send(`POST /issues/${kind === 'issue' ? '' : 'comments/'}{id}/reactions`, { id, content });
  }

  async createComment(number: number, body: string): Promise<Written> {
    try {
      return written(await this.request('POST /issues/{number}/comments', { number, body }, textSchema));
    } catch (error) {
      // That is also the answer for a thread that has been deleted, which no retry brings back.
      if (error instanceof StatusError && error.status === 500) await this.readIssue(number);
      throw error;
    }
  }

  async editComment(id: number, body: string): Promise<void> {
    await this.send('PATCH /issues/comments/{id}', { id, body });
  }

  async findComment(number: number, marker: string, since: number): Promise<Written | null> {
    const fields = { number, since: toTimestamp(since) };
    return this.#findOwn(this.list('GET /issues/{number}/comments', fields, textSchema), marker);
  }

  async createIssue({ title, body, labels = [] }: IssueText): Promise<Written> {
    const fields = { title, body, labels: await this.#labelIds(labels) };
    return written(await this.request('POST /issues', fields, numberedSchema));
  }

  async findIssue(marker: string, since: number): Promise<Written | null> {
    const fields = { state: 'all', type: 'issues', since: toTimestamp(since), created_by: await this.ownLogin() };
    return this.#findOwn(this.list('GET /issues', fields, numberedSchema), marker);
  }

  async readIssue(number: number): Promise<{ title: string; isOpen: boolean }> {
    const schema = z.object({ title: z.string(), state: z.string() });
    const { title, state } = await this.request('GET /issues/{number}', { number }, schema);
    return { title, isOpen: state === 'open' };
  }

  async editIssue(number: number, { title, body, labels = [] }: IssueText): Promise<void> {
    await this.send('PATCH /issues/{number}', { number, title, body });
    if (labels.length > 0)
      await this.send('POST /issues/{number}/labels', { number, labels: await this.#labelIds(labels) });
  }

  async closeIssue(number: number): Promise<void> {
    await this.send('PATCH /issues/{number}', { number, state: 'closed' });
  }

  async #findOwn(texts: AsyncIterable<Text>, marker: string): Promise<Written | null> {
    const login = await this.ownLogin();
    for await (const text of texts) {
      if (text.user?.login === login && text.body?.trimEnd().endsWith(marker)) return written(text);
    }
    return null;
  }

  /** Gitea takes only labels that exist, the repository's or its organisation's. */
  async #labelIds(names: string[]): Promise<number[]> {
    if (names.length === 0) return [];
    const shared = this.connection.list('GET /orgs/{org}/labels', { org: this.repository.owner }, labelSchema);
    const known = await all(this.list('GET /labels', {}, labelSchema));
    known.push(...((await orNull(all(shared), 403, 404)) ?? []));
    const find = (name: string): number | undefined => known.find((label) => isSameName(label.name, name))?.id;
    for (const name of names) {
      if (find(name) === undefined)
        known.push(await this.request('POST /labels', { name, color: LABEL_COLOUR }, labelSchema));
    }
    return [...new Set(names.flatMap((name) => find(name) ?? []))];
  }
}
