import { z } from 'zod';
import type { Connection } from './connection.js';
import { orNull } from './github-error.js';
import type { Repository } from './model.js';
import { timeSchema, toTimestamp } from './schemas.js';

/** Something that happened, as the webhook about it would have told it. */
export interface News {
  /** The same whenever it is found again. */
  key: string;
  event: string;
  payload: object;
}

const timeOf = (text: string | null | undefined): number => Date.parse(text ?? '');

const textSchema = z.looseObject({ id: z.number(), created_at: z.string(), updated_at: z.string() });
const issueSchema = textSchema.extend({ number: z.number(), state: z.string(), pull_request: z.unknown().optional() });
const pullSchema = issueSchema.extend({ head: z.looseObject({ sha: z.string() }) });
const reviewSchema = z.looseObject({ id: z.number(), submitted_at: z.string().nullish() });
const activitySchema = z.object({
  id: z.number(),
  ref: z.string(),
  before: z.string(),
  after: z.string(),
  timestamp: timeSchema,
});

/** Finds what has happened in a repository, for a server that webhooks don't reach. */
export class NewsReader {
  constructor(
    private readonly connection: Connection,
    private readonly repository: Repository,
  ) {}

  /** Two requests where nothing has happened, and up to four more for each thread in which something has. */
  async *since(time: number): AsyncGenerator<News> {
    const pushes: News[] = [];
    for await (const { id, timestamp, ...push } of this.#list('/activity', {}, activitySchema)) {
      if (timestamp < time) break;
      pushes.unshift(this.#news(`push-${id}`, 'push', push));
    }
    yield* pushes;
    // In the order of their making, which no later activity can shift between two pages.
    const wanted = { state: 'all', sort: 'created', direction: 'asc', since: toTimestamp(time) };
    for await (const issue of this.#list('/issues', wanted, issueSchema)) {
      // A thread that has gone meanwhile must not hide the others.
      yield* (await orNull(this.#ofThread(issue, time), 404, 410)) ?? [];
    }
  }

  async #ofThread(issue: z.infer<typeof issueSchema>, time: number): Promise<News[]> {
    const { id, number, state } = issue;
    const since = toTimestamp(time);
    const texts: (News & { at: number })[] = [];
    const add = (at: string | null | undefined, key: string, event: string, payload: object): void => {
      if (timeOf(at) >= time) texts.push({ ...this.#news(key, event, payload), at: timeOf(at) });
    };
    const addComments = async (path: string, parameters: object, event: string, thread: object): Promise<void> => {
      for await (const comment of this.#list(path, { ...parameters, since }, textSchema)) {
        // Anyone with write access can edit a comment, so one that was edited is no longer its author's word.
        if (comment.updated_at === comment.created_at)
          add(comment.created_at, `${event}-${comment.id}`, event, { action: 'created', comment, ...thread });
      }
    };

    let standing: News;
    if (issue.pull_request) {
      const which = { pull_number: number };
      const route = 'GET /repos/{owner}/{repo}/pulls/{pull_number}';
      const pull_request = await this.connection.request(route, this.#within(which), pullSchema);
      const action = pull_request.state === 'closed' ? 'closed' : 'synchronize';
      standing = this.#news(`pull-${id}-${action}-${pull_request.head.sha}`, 'pull_request', { action, pull_request });
      add(issue.created_at, `pull-${id}`, 'pull_request', { action: 'opened', pull_request });
      await addComments('/pulls/{pull_number}/comments', which, 'pull_request_review_comment', { pull_request });
      for await (const review of this.#list('/pulls/{pull_number}/reviews', which, reviewSchema)) {
        add(review.submitted_at, `review-${review.id}`, 'pull_request_review', {
          action: 'submitted',
          review,
          pull_request,
        });
      }
    } else {
      const action = state === 'closed' ? 'closed' : 'reopened';
      standing = this.#news(`issue-${id}-${state}-${issue.updated_at}`, 'issues', { action, issue });
      add(issue.created_at, `issue-${id}`, 'issues', { action: 'opened', issue });
    }
    await addComments('/issues/{issue_number}/comments', { issue_number: number }, 'issue_comment', { issue });
    return [standing, ...texts.sort((a, b) => a.at - b.at)];
  }

  #news(key: string, event: string, fields: object): News {
    const { id, owner, name, url, cloneUrl, defaultBranch, isPrivate, installationId } = this.repository;
    const where = { html_url: url, clone_url: cloneUrl, default_branch: defaultBranch };
    const repository = { id, owner: { login: owner }, name, ...where, private: isPrivate };
    return { key, event, payload: { ...fields, repository, installation: { id: installationId } } };
  }

  #list<Schema extends z.ZodType>(path: string, parameters: object, item: Schema): AsyncIterable<z.output<Schema>> {
    return this.connection.list(`GET /repos/{owner}/{repo}${path}`, this.#within(parameters), item);
  }

  #within(parameters: object): Record<string, unknown> {
    return { owner: this.repository.owner, repo: this.repository.name, ...parameters };
  }
}
