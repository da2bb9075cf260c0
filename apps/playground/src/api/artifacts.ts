import type { FastifyInstance } from 'fastify';
import { nodeId, timestamp } from '../json/fields.js';
import type { Model } from '../model/model.js';
import { found } from '../refusal.js';
import { readableRepository, requirePermission } from './access.js';
import type { Endpoints } from './endpoint.js';
import { pageOf } from './paging.js';

export const artifactEndpoints: Endpoints = {
  'GET /repos/:owner/:repo/actions/runs/:id/artifacts': (call) => {
    const repository = readableRepository(call, 'actions');
    const all = repository.artifacts.filter(({ runId }) => String(runId) === call.param('id'));
    const { items, headers } = pageOf(call, all);
    const artifacts = items.map(({ id, name, zip, createdAt }) => {
      const url = `${call.model.apiUrl}/repos/${repository.fullName}/actions/artifacts/${id}`;
      const times = { created_at: timestamp(createdAt), updated_at: timestamp(createdAt), expires_at: null };
      return {
        id,
        node_id: nodeId('Artifact', id),
        name,
        size_in_bytes: zip.length,
        url,
        archive_download_url: `${url}/zip`,
        expired: false,
        ...times,
      };
    });
    return { headers, body: { total_count: all.length, artifacts } };
  },

  // Even a public repository's need a token.
  'GET /repos/:owner/:repo/actions/artifacts/:id/zip': (call) => {
    const repository = readableRepository(call, 'actions');
    requirePermission(call, repository, 'read', 'actions');
    const { secret } = found(repository.artifacts.find(({ id }) => String(id) === call.param('id')));
    return { status: 302, headers: { location: `${call.model.url}/api/blobs/${secret}.zip` } };
  },
};

/** Under `/api`, where no account's pages can be. */
export function serveBlobs(server: FastifyInstance, model: Model): void {
  server.get<{ Params: { name: string } }>('/blobs/:name', ({ params }, reply) => {
    const all = [...model.repositories.values()].flatMap(({ artifacts }) => artifacts);
    const artifact = all.find(({ secret }) => `${secret}.zip` === params.name);
    return artifact ? reply.type('application/zip').send(artifact.zip) : reply.code(404).send();
  });
}
