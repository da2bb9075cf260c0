import type { z } from 'zod';
import type { Repository } from '../model.js';
import type { Answer, Connection, Fields } from './connection.js';

/** Requests about one repository. A route is a method, and what follows `/repos/{owner}/{repo}`. */
export class RepositoryClient {
  constructor(
    readonly connection: Connection,
    readonly repository: Repository,
  ) {}

  send(route: string, fields: Fields = {}): Promise<Answer> {
    return this.connection.send(...this.#within(route, fields));
  }

  request<Value>(route: string, fields: Fields, schema: z.ZodType<Value>): Promise<Value> {
    return this.connection.request(...this.#within(route, fields), schema);
  }

  list<Item>(route: string, fields: Fields, item: z.ZodType<Item>): AsyncIterable<Item> {
    return this.connection.list(...this.#within(route, fields), item);
  }

  #within(route: string, fields: Fields): [string, Fields] {
    const { owner, name: repo } = this.repository;
    return [route.replace(/^(\w+) ?/, '$1 /repos/{owner}/{repo}'), { owner, repo, ...fields }];
  }
}
