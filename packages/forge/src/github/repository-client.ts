import type { z } from 'zod';
import type { Repository } from '../model.js';
import type { Connection, Fields } from './connection.js';

/** Requests about one repository. A route is a method, and what follows `/repos/{owner}/{repo}`. */
export class RepositoryClient {
  constructor(
    protected readonly connection: Connection,
    public repository: Repository,
  ) {}

  protected within(route: string, fields: Fields): [route: string, fields: Fields] {
    const { owner, name: repo } = this.repository;
    return [route.replace(/^(\w+) ?/, '$1 /repos/{owner}/{repo}'), { owner, repo, ...fields }];
  }

  protected request<Value>(route: string, fields: Fields, schema: z.ZodType<Value>): Promise<Value> {
    return this.connection.request(...this.within(route, fields), schema);
  }

  protected async write(route: string, fields: Fields): Promise<void> {
    await this.connection.send(...this.within(route, fields));
  }

  protected list<Item>(route: string, fields: Fields, item: z.ZodType<Item>, field?: string): AsyncIterable<Item> {
    return this.connection.list(...this.within(route, fields), item, field);
  }
}
