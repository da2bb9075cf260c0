import { z } from 'zod';
import { timeSchema, toTimestamp } from '../common/schemas.js';
import { orNull } from '../common/status-error.js';
import type { PolledDelivery, RepositoryPoller } from '../forge.js';
import { remoteIdOf } from '../model.js';
import { ConditionalReader, type Page } from './conditional-reader.js';
import type { Fields } from './connection.js';
import type { GitHubError } from './github-error.js';
import { readPostedTexts } from './posted-text.js';
import { RepositoryClient } from './repository-client.js';
import { userSchema } from './schemas.js';
import { readWholeList } from './whole-list.js';

/** GitHub's lists may lag, so each poll reads this far into the time of the last. */
const OVERLAP_MS = 2 * 60_000;
const HOUR_MS = 3600_000;
/** Of the two lists whose first page is kept for every repository. */
const SHORT_PAGE = 30;

const timeOf = (text: string | null | undefined): number => Date.parse(text ?? '');

const textSchema = z.object({
  id: z.number(),
  node_id: z.string(),
  user: userSchema.nullable(),
  body: z.string().nullish(),
  html_url: z.string(),
});
const commentSchema = textSchema.extend({ created_at: z.string(), updated_at: z.string() });
const reviewCommentSchema = commentSchema.extend({ pull_request_review_id: z.number().nullish() });
const issueSchema = commentSchema.extend({
  number: z.number(),
  state: z.string(),
  pull_request: z.object({}).nullish(),
});
const pullSchema = issueSchema.extend({ head: z.looseObject({ sha: z.string() }) }).loose();
const reviewSchema = textSchema.extend({ submitted_at: z.string().nullish() });
const activitySchema = z.object({
  id: z.number(),
  ref: z.string(),
  before: z.string(),
  after: z.string(),
  timestamp: timeSchema,
});

type Issue = z.infer<typeof issueSchema>;

/** A text, with the rest of its webhook. `field` is its place there. */
interface Post {
  key: string;
  event: string;
  field: string;
  text: z.infer<typeof textSchema>;
  postedAt: number;
  rest: object;
}

export class GitHubPoller extends RepositoryClient implements RepositoryPoller {
  readonly #reader = new ConditionalReader(this.connection);
  /** By id, the last change of the threads that a poll was through with when it was cut short. */
  readonly #finished = new Map<number, string>();
  /** By GitHub's clock, when this poll's first answer was given. */
  #startedAt: number | null = null;

  get refusal(): GitHubError | null {
    return this.connection.rateLimit.refusalOfPolling(Date.now());
  }

  /** Every request is conditional, with an address that stays the same from poll to poll. */
  async poll(readUntil: number, inbox: Parameters<RepositoryPoller['poll']>[1]): Promise<number> {
    const time = readUntil - OVERLAP_MS;
    this.#startedAt = null;
    const pushes = await this.#list('/activity', {}, activitySchema, ({ timestamp }) => timestamp < time);
    const startedAt = this.#startedAt ?? readUntil;
    for (const { id, timestamp: _, ...push } of pushes.toSorted((a, b) => b.timestamp - a.timestamp).reverse()) {
      if (!inbox.has(`push-${id}`)) inbox.add(this.#delivery(`push-${id}`, 'push', push));
    }

    const order = { state: 'all', sort: 'updated', direction: 'desc' };
    const issues = await this.#list('/issues', order, issueSchema, ({ updated_at }) => timeOf(updated_at) < time);
    let failure: unknown;
    for (const issue of issues.reverse()) {
      if (this.#finished.get(issue.id) === issue.updated_at) continue;
      try {
        for (const found of (await orNull(this.#ofThread(issue, time, inbox.has), 404, 410)) ?? []) inbox.add(found);
        if (timeOf(issue.updated_at) < startedAt - OVERLAP_MS) this.#finished.set(issue.id, issue.updated_at);
      } catch (error) {
        // A thread that can't be read must not hide the others.
        failure = error;
        if (this.refusal) break;
      }
    }
    if (failure) throw failure;
    this.#finished.clear();
    this.#reader.forgetUnused();
    return startedAt;
  }

  async #ofThread(issue: Issue, time: number, isKnown: (key: string) => boolean): Promise<PolledDelivery[]> {
    const { standing, posts } = issue.pull_request ? await this.#ofPull(issue) : this.#ofIssue(issue);
    const which = { issue_number: issue.number, since: toTimestamp(time - (time % HOUR_MS)) };
    for (const text of await this.#list('/issues/{issue_number}/comments', which, commentSchema)) {
      posts.push(commentPost('issue_comment', text, timeOf(text.created_at), { issue }));
    }

    const fresh = posts
      .filter(({ key, postedAt }) => postedAt >= time && !isKnown(key))
      .sort((a, b) => a.postedAt - b.postedAt);
    const posted = await readPostedTexts(
      this.connection,
      fresh.map(({ text, postedAt }) => ({ nodeId: text.node_id, body: text.body ?? '', postedAt })),
    );
    const found = fresh.flatMap(({ key, event, field, text, rest }): PolledDelivery[] => {
      const body = posted.get(text.node_id);
      if (body === undefined) return [];
      const one = this.#delivery(key, event, { ...rest, [field]: { ...text, body } });
      return [body === null ? { ...one, lostText: text.html_url } : one];
    });
    return isKnown(standing.guid) ? found : [standing, ...found];
  }

  #ofIssue(issue: Issue): { standing: PolledDelivery; posts: Post[] } {
    const { id, state, created_at, updated_at } = issue;
    const action = state === 'closed' ? 'closed' : 'reopened';
    const opening = { text: issue, postedAt: timeOf(created_at), rest: { action: 'opened' } };
    return {
      standing: this.#delivery(`issue-${id}-${state}-${updated_at}`, 'issues', { action, issue }),
      posts: [{ key: `issue-${id}`, event: 'issues', field: 'issue', ...opening }],
    };
  }

  async #ofPull({ id, number, created_at }: Issue): Promise<{ standing: PolledDelivery; posts: Post[] }> {
    const which = { pull_number: number };
    const { value: pull_request } = await this.#get('/pulls/{pull_number}', which, pullSchema);
    const opening = { text: pull_request, postedAt: timeOf(created_at), rest: { action: 'opened' } };
    const posts: Post[] = [{ key: `pull-${id}`, event: 'pull_request', field: 'pull_request', ...opening }];

    // All of them, since a comment keeps the times of its draft, and is posted only with its review.
    const comments = await this.#list('/pulls/{pull_number}/comments', which, reviewCommentSchema);
    const reviews = await this.#list('/pulls/{pull_number}/reviews', which, reviewSchema);
    // A review that is still pending has no time, and so neither it nor its comments are ever fresh.
    const submittedAt = new Map(reviews.map((review) => [review.id, timeOf(review.submitted_at)]));
    for (const text of comments) {
      const postedAt = Math.max(timeOf(text.created_at), submittedAt.get(text.pull_request_review_id ?? 0) ?? 0);
      posts.push(commentPost('pull_request_review_comment', text, postedAt, { pull_request }));
    }
    for (const text of reviews) {
      const review = { text, postedAt: timeOf(text.submitted_at), rest: { action: 'submitted', pull_request } };
      posts.push({ key: `review-${text.id}`, event: 'pull_request_review', field: 'review', ...review });
    }

    const action = pull_request.state === 'closed' ? 'closed' : 'synchronize';
    const key = `pull-${id}-${action}-${pull_request.head.sha}`;
    return { standing: this.#delivery(key, 'pull_request', { action, pull_request }), posts };
  }

  #delivery(guid: string, event: string, fields: object): PolledDelivery {
    const { id, owner, name, url, cloneUrl, defaultBranch, isPrivate, accountId } = this.repository;
    const where = { html_url: url, clone_url: cloneUrl, default_branch: defaultBranch };
    const repository = { id: remoteIdOf(id), owner: { login: owner }, name, ...where, private: isPrivate };
    const payload = JSON.stringify({ ...fields, repository, installation: { id: remoteIdOf(accountId) } });
    return { guid, event, payload };
  }

  #list<Item extends { id: number }>(
    path: string,
    parameters: Fields,
    item: z.ZodType<Item>,
    isPastEnd?: (item: Item) => boolean,
  ): Promise<Item[]> {
    const readPage = (position: Fields): Promise<Page<Item[]>> =>
      this.#get(path, { ...parameters, ...position }, item.array());
    // The two that end early have the newest first, so their first page changes with every new item.
    return isPastEnd
      ? readWholeList(readPage, { size: SHORT_PAGE, isPastEnd })
      : readWholeList(readPage, { size: 100, growsAtEnd: true });
  }

  async #get<Value>(path: string, parameters: Fields, schema: z.ZodType<Value>): Promise<Page<Value>> {
    const { refusal } = this;
    if (refusal) throw refusal;
    const page = await this.#reader.get(...this.within(`GET ${path}`, parameters), schema);
    this.#startedAt ??= page.readAt;
    return page;
  }
}

function commentPost(event: string, text: Post['text'], postedAt: number, thread: object): Post {
  const rest = { action: 'created', ...thread };
  return { key: `${event}-${text.id}`, event, field: 'comment', text, postedAt, rest };
}
