import { z } from 'zod';
import type { Connection } from './connection.js';
import type { Reactable, Reaction, Repository } from './model.js';
import { toTimestamp, userSchema } from './schemas.js';

/** The most that a comment or an issue's text may hold, in UTF-8. */
export const MAX_BODY_BYTES = 65_535;

/** A comment by its id, or an issue by its number. */
export interface Written {
  id: number;
  url: string;
}

export interface IssueText {
  title: string;
  body: string;
  labels?: string[];
}

const textSchema = z.object({ user: userSchema.nullable(), body: z.string().nullish(), html_url: z.string() });
const commentSchema = textSchema.extend({ id: z.number() });
const issueSchema = textSchema.extend({ number: z.number() }).transform((issue) => ({ ...issue, id: issue.number }));

const ISSUE = '/repos/{owner}/{repo}/issues/{issue_number}';

const REACTION_PATHS: Record<Reactable['kind'], string> = {
  issue: 'issues/{id}',
  comment: 'issues/comments/{id}',
  'review-comment': 'pulls/comments/{id}',
};

/** What the bot writes in one repository's issues and pull requests. */
export class ThreadWriter {
  constructor(
    private readonly connection: Connection,
    private readonly repository: Repository,
    private readonly ownLogin: () => Promise<string>,
  ) {}

  async react({ kind, id }: Reactable, content: Reaction): Promise<void> {
    const route = `POST /repos/{owner}/{repo}/${REACTION_PATHS[kind]}/reactions`;
    await this.connection.request(route, this.#within({ id, content }), z.unknown());
  }

  async createComment(issue_number: number, body: string): Promise<Written> {
    const route = 'POST /repos/{owner}/{repo}/issues/{issue_number}/comments';
    const comment = await this.connection.request(route, this.#within({ issue_number, body }), commentSchema);
    return { id: comment.id, url: comment.html_url };
  }

  async editComment(comment_id: number, body: string): Promise<void> {
    const route = 'PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}';
    await this.connection.request(route, this.#within({ comment_id, body }), z.unknown());
  }

  async createIssue({ title, body, labels }: IssueText): Promise<Written> {
    const route = 'POST /repos/{owner}/{repo}/issues';
    const issue = await this.connection.request(
      route,
      this.#within({ title, body, ...(labels?.length && { labels }) }),
      issueSchema,
    );
    return { id: issue.id, url: issue.html_url };
  }

  /** As it is now, since people may have changed it. */
  readIssue(issue_number: number): Promise<{ title: string; state: string }> {
    const schema = z.object({ title: z.string(), state: z.string() });
    return this.connection.request(`GET ${ISSUE}`, this.#within({ issue_number }), schema);
  }

  /** The labels are added to those that it has. */
  async editIssue(issue_number: number, { title, body, labels }: IssueText): Promise<void> {
    await this.connection.request(`PATCH ${ISSUE}`, this.#within({ issue_number, title, body }), z.unknown());
    if (!labels?.length) return;
    await this.connection.request(`POST ${ISSUE}/labels`, this.#within({ issue_number, labels }), z.unknown());
  }

  async closeIssue(issue_number: number): Promise<void> {
    await this.connection.request(`PATCH ${ISSUE}`, this.#within({ issue_number, state: 'closed' }), z.unknown());
  }

  /**
   * The App's own comment that ends in the marker, for when it is unknown whether a write took effect.
   * Anywhere else in a text, the marker may be someone's words that the App has quoted.
   */
  findComment(issue_number: number, marker: string, since: number): Promise<Written | null> {
    const route = 'GET /repos/{owner}/{repo}/issues/{issue_number}/comments';
    const parameters = this.#within({ issue_number, since: toTimestamp(since) });
    return this.#findOwn(this.connection.list(route, parameters, commentSchema), marker);
  }

  /** As `findComment`, for an issue. */
  findIssue(marker: string, since: number): Promise<Written | null> {
    const parameters = this.#within({ state: 'all', since: toTimestamp(since) });
    return this.#findOwn(this.connection.list('GET /repos/{owner}/{repo}/issues', parameters, issueSchema), marker);
  }

  async #findOwn(texts: AsyncIterable<z.infer<typeof commentSchema>>, marker: string): Promise<Written | null> {
    const login = await this.ownLogin();
    for await (const { id, user, body, html_url } of texts) {
      if (user?.login === login && body?.trimEnd().endsWith(marker)) return { id, url: html_url };
    }
    return null;
  }

  #within(parameters: object): Record<string, unknown> {
    return { owner: this.repository.owner, repo: this.repository.name, ...parameters };
  }
}
