import type { Octokit } from '@octokit/core';
import { z } from 'zod';
import { GitHubError, toGitHubError } from './github-error.js';

type Fields = Record<string, unknown>;
type Answer = { data: unknown; link: string };

/**
 * Requests under one identity: the App, one installation, or a person. A request that may have taken effect is never
 * repeated here, and none sleeps through a rate limit. Callers keep their work and come back at `retryAt`.
 */
export class Connection {
  #limit: GitHubError | null = null;

  constructor(
    private readonly octokit: () => Promise<Octokit>,
    private readonly identity: 'app' | 'installation' | 'user',
  ) {}

  async request<Schema extends z.ZodType>(
    route: string,
    parameters: Fields,
    schema: Schema,
  ): Promise<z.output<Schema>> {
    return schema.parse((await this.#send(route, parameters)).data);
  }

  /** Every item of a list. A page is fetched only when the one before has been used up. Some lists are in a `field`. */
  async *list<Schema extends z.ZodType>(
    route: string,
    parameters: Fields,
    item: Schema,
    field?: string,
  ): AsyncGenerator<z.output<Schema>> {
    let position: Fields | null = {};
    while (position) {
      const page = await this.#send(route, { per_page: 100, ...parameters, ...position });
      yield* item.array().parse(field ? z.record(z.string(), z.unknown()).parse(page.data)[field] : page.data);
      const next = /<([^>]+)>;\s*rel="next"/.exec(page.link)?.[1];
      position = next ? Object.fromEntries(new URL(next).searchParams) : null;
    }
  }

  async #send(route: string, parameters: Fields): Promise<Answer> {
    try {
      return await this.#sendOnce(route, parameters);
    } catch (error) {
      if (!(error instanceof GitHubError && error.status === 401 && this.identity === 'installation')) throw error;
      return this.#sendOnce(route, parameters, { renewToken: true });
    }
  }

  async #sendOnce(route: string, parameters: Fields, { renewToken = false } = {}): Promise<Answer> {
    if (this.#limit && Date.now() < (this.#limit.retryAt ?? 0)) throw this.#limit;
    try {
      const octokit = await this.octokit();
      if (renewToken) await octokit.auth({ type: 'installation', refresh: true });
      const { data, headers } = await octokit.request(route, parameters);
      return { data, link: headers.link ?? '' };
    } catch (error) {
      const failure = toGitHubError(error, route, Date.now());
      if (failure.retryAt !== null) this.#limit = failure;
      throw failure;
    }
  }
}
