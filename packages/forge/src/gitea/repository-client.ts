import type { z } from 'zod';
import { type Repository, remoteIdOf } from '../model.js';
import type { Answer, Connection, Fields } from './connection.js';
import { repositorySchema } from './schemas.js';

/** Requests about one repository. A route is a method, and what follows `/repos/{owner}/{repo}`. */
export class RepositoryClient {
  constructor(
    readonly connection: Connection,
    readonly repository: Repository,
  ) {}

  async send(route: string, fields: Fields = {}): Promise<Answer> {
    const name = route.startsWith('GET') ? this.repository : await this.#presentName();
    return this.connection.send(...within(name, route, fields));
  }

  async request<Value>(route: string, fields: Fields, schema: z.ZodType<Value>): Promise<Value> {
    return schema.parse((await this.send(route, fields)).data);
  }

  list<Item>(route: string, fields: Fields, item: z.ZodType<Item>): AsyncIterable<Item> {
    return this.connection.list(...within(this.repository, route, fields), item);
  }

  /** The name that we know may have passed to another repository, with other readers, where the bot can write too. */
  async #presentName(): Promise<Name> {
    const id = remoteIdOf(this.repository.id);
    const { owner, name } = await this.connection.request('GET /repositories/{id}', { id }, repositorySchema);
    return { owner: owner.login, name };
  }
}

type Name = Pick<Repository, 'owner' | 'name'>;

function within({ owner, name: repo }: Name, route: string, fields: Fields): [string, Fields] {
  return [route.replace(/^(\w+) ?/, '$1 /repos/{owner}/{repo}'), { owner, repo, ...fields }];
}
