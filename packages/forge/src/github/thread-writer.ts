import { z } from 'zod';
import { toTimestamp } from '../common/schemas.js';
import type { IssueText, Reactable, Reaction, Repository, Written } from '../model.js';
import type { ThreadWriter } from '../repository-access.js';
import type { Connection } from './connection.js';
import { RepositoryClient } from './repository-client.js';
import { userSchema } from './schemas.js';

const textSchema = z.object({ user: userSchema.nullable(), body: z.string().nullish(), html_url: z.string() });
const commentSchema = textSchema.extend({ id: z.number() });
const issueSchema = textSchema.extend({ number: z.number() }).transform((issue) => ({ ...issue, id: issue.number }));

const REACTION_PATHS: Record<Reactable['kind'], string> = {
  issue: 'issues/{id}',
  comment: 'issues/comments/{id}',
  'review-comment': 'pulls/comments/{id}',
};

export class GitHubWriter extends RepositoryClient implements ThreadWriter {
  constructor(
    connection: Connection,
    repository: Repository,
    private readonly ownLogin: () => Promise<string>,
  ) {
    super(connection, repository);
  }

  react({ kind, id }: Reactable, content: Reaction): Promise<void> {
    return this.write(`POST /${REACTION_PATHS[kind]}/reactions`, { id, content });
  }

  async createComment(issue_number: number, body: string): Promise<Written> {
    return written(await this.request('POST /issues/{issue_number}/comments', { issue_number, body }, commentSchema));
  }

  editComment(comment_id: number, body: string): Promise<void> {
    return this.write('PATCH /issues/comments/{comment_id}', { comment_id, body });
  }

  async createIssue({ title, body, labels }: IssueText): Promise<Written> {
    return written(await this.request('POST /issues', { title, body, ...(labels?.length && { labels }) }, issueSchema));
  }

  async readIssue(issue_number: number): Promise<{ title: string; isOpen: boolean }> {
    const schema = z.object({ title: z.string(), state: z.string() });
    const { title, state } = await this.request('GET /issues/{issue_number}', { issue_number }, schema);
    return { title, isOpen: state === 'open' };
  }

  async editIssue(issue_number: number, { title, body, labels }: IssueText): Promise<void> {
    await this.write('PATCH /issues/{issue_number}', { issue_number, title, body });
    if (labels?.length) await this.write('POST /issues/{issue_number}/labels', { issue_number, labels });
  }

  closeIssue(issue_number: number): Promise<void> {
    return this.write('PATCH /issues/{issue_number}', { issue_number, state: 'closed' });
  }

  findComment(issue_number: number, marker: string, since: number): Promise<Written | null> {
    const fields = { issue_number, ...(since > 0 && { since: toTimestamp(since) }) };
    return this.#findOwn(this.list('GET /issues/{issue_number}/comments', fields, commentSchema), marker);
  }

  findIssue(marker: string, since: number): Promise<Written | null> {
    return this.#findOwn(this.list('GET /issues', { state: 'all', since: toTimestamp(since) }, issueSchema), marker);
  }

  async #findOwn(texts: AsyncIterable<z.infer<typeof commentSchema>>, marker: string): Promise<Written | null> {
    const login = await this.ownLogin();
    for await (const text of texts) {
      if (text.user?.login === login && text.body?.trimEnd().endsWith(marker)) return written(text);
    }
    return null;
  }
}

const written = ({ id, html_url }: z.infer<typeof commentSchema>): Written => ({ id, url: html_url });
