import { text } from 'node:stream/consumers';
import type { Octokit } from '@octokit/core';
import { z } from 'zod';
import { GitHubError, toGitHubError } from './github-error.js';
import { RateLimit } from './rate-limit.js';

export type Fields = Record<string, unknown>;

type ReadBody = (body: ReadableStream<Uint8Array>) => Promise<unknown>;

const readJson: ReadBody = async (body) => JSON.parse((await text(body)) || 'null');

export interface Answer {
  /** 304, with no data, answers a conditional request for what has not changed. */
  status: number;
  data: unknown;
  headers: Record<string, string | number | undefined>;
}

/**
 * Requests under one identity: the App, one installation, or a person. A request that may have taken effect is never
 * repeated here, and none sleeps through a rate limit. Callers keep their work and come back at `retryAt`.
 */
export class Connection {
  readonly rateLimit = new RateLimit();

  constructor(
    private readonly octokit: Octokit | Promise<Octokit>,
    private readonly identity: 'app' | 'installation' | 'user',
  ) {}

  async request<Value>(route: string, parameters: Fields, schema: z.ZodType<Value>): Promise<Value> {
    return schema.parse((await this.send(route, parameters)).data);
  }

  /** Every item of a list. A page is fetched only when the one before has been used up. Some lists are in a `field`. */
  async *list<Item>(route: string, fields: Fields, item: z.ZodType<Item>, field?: string): AsyncGenerator<Item> {
    let position: Fields | null = {};
    while (position) {
      const page = await this.send(route, { per_page: 100, ...fields, ...position });
      yield* item.array().parse(field ? z.record(z.string(), z.unknown()).parse(page.data)[field] : page.data);
      position = nextPage(page);
    }
  }

  async graphql<Value>(query: string, variables: Fields, schema: z.ZodType<Value>): Promise<Value> {
    // An Enterprise Server has it beside the REST API, not under it.
    const baseUrl = (await this.octokit).request.endpoint.DEFAULTS.baseUrl.replace(/\/api\/v3\/?$/, '/api');
    const { data, errors } = await this.request('POST /graphql', { baseUrl, query, variables }, graphqlSchema);
    // What has gone is null in the data.
    const error = errors?.find(({ type }) => type !== 'NOT_FOUND');
    if (error) throw new GitHubError(`GitHub refused a GraphQL query: ${error.message}`, 502);
    return schema.parse(data);
  }

  async send(route: string, parameters: Fields, read = readJson): Promise<Answer> {
    try {
      return await this.#sendOnce(route, parameters, read);
    } catch (error) {
      if (!(error instanceof GitHubError && error.status === 401 && this.identity === 'installation')) throw error;
      return this.#sendOnce(route, parameters, read, { renewToken: true });
    }
  }

  async #sendOnce(route: string, parameters: Fields, read: ReadBody, { renewToken = false } = {}): Promise<Answer> {
    const refusal = this.rateLimit.refusal(Date.now());
    if (refusal) throw refusal;
    try {
      const octokit = await this.octokit;
      if (renewToken) await octokit.auth({ type: 'installation', refresh: true });
      // The library's own parser keeps the huge ids of the App's deliveries whole, and is many times slower for it.
      const request = { parseSuccessResponseBody: this.identity === 'app' };
      const answer = await octokit.request(route, { ...parameters, request });
      this.rateLimit.noteAnswer(answer.headers);
      return request.parseSuccessResponseBody || !answer.data ? answer : { ...answer, data: await read(answer.data) };
    } catch (error) {
      const answer = (error as { response?: Answer }).response;
      if (answer) this.rateLimit.noteAnswer(answer.headers);
      if (answer?.status === 304) return answer;
      const failure = toGitHubError(error, route, Date.now());
      this.rateLimit.noteFailure(failure);
      throw failure;
    }
  }
}

const graphqlSchema = z.object({
  data: z.unknown().optional(),
  errors: z.array(z.object({ type: z.string().optional(), message: z.string() })).optional(),
});

/** The parameters of the page that follows, if one does. */
export function nextPage({ headers }: Answer): Fields | null {
  const next = /<([^>]+)>;\s*rel="next"/.exec(String(headers.link))?.[1];
  return next ? Object.fromEntries(new URL(next).searchParams) : null;
}
