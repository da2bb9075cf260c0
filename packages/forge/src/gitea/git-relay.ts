import type { Readable } from 'node:stream';
import { requestByProxy } from '@perfbot/http';
import type { GitRelay, GitRequest } from '../forge.js';
import type { Repository } from '../model.js';
import type { Connection } from './connection.js';
import type { Repositories } from './repositories.js';

function pathOf(request: GitRequest): string {
  if (request.kind === 'lfs-object') return `info/lfs/objects/${request.oid}`;
  return request.kind === 'refs' ? 'info/refs?service=git-upload-pack' : 'git-upload-pack';
}

/** A Gitea token reads all that its account can, so none is fit for a worker. */
export class GiteaRelay implements GitRelay {
  constructor(
    private readonly connection: Connection,
    private readonly repositories: Repositories,
    private readonly token: string,
  ) {}

  async relay({ id }: Repository, request: GitRequest, signal: AbortSignal): Promise<Readable> {
    const { connection } = this;
    const { url, name: forge } = connection.site;
    // By its id, since its name may have passed to another that the bot can read too.
    const { owner, name } = (await this.repositories.byId(id))?.repository ?? {};
    if (!name) throw connection.error(`${forge} no longer shows the bot this repository.`, 404);
    const { statusCode, body } = await requestByProxy(`${url}/${owner}/${name}.git/${pathOf(request)}`, {
      method: request.kind === 'pack' ? 'POST' : 'GET',
      headers: {
        ...('headers' in request && request.headers),
        authorization: `Basic ${btoa(`perfbot:${this.token}`)}`,
      },
      body: request.kind === 'pack' ? request.body : null,
      signal,
    }).catch((error: Error) => {
      throw connection.error(`${forge} did not answer a fetch: ${error.message}`, 0);
    });
    if (statusCode === 200) return body;
    await body.dump();
    throw connection.error(`${forge} answered ${statusCode} to a fetch.`, statusCode);
  }
}
