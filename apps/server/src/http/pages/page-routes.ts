import { fullName } from '@perfbot/forge';
import type { FastifyInstance } from 'fastify';
import { repositoryView } from '../api/views.js';
import { readersOf } from '../readers/readers.js';
import { runAt, type Site } from '../site.js';
import { ASSET_TYPES, type AssetName, assetOf } from './assets.js';
import { sendPage, signInsOf } from './frame.js';
import { addManualRoutes } from './manual-routes.js';

type ByRepository = { Params: { owner: string; name: string } };

/** Each page is refused here as its data would be by the API, which the page's script then reads. */
export function addPageRoutes(http: FastifyInstance, site: Site): void {
  const { settings, access } = site;

  http.get('/', (_request, reply) => {
    const input = { botName: settings.name, signIns: signInsOf(site, reply), forgeNames: site.forges.names };
    return sendPage(site, reply, { title: 'Repositories', section: 'Repositories', main: { page: 'home', input } });
  });

  http.get('/queue', (_request, reply) =>
    sendPage(site, reply, { title: 'Queue', section: 'Queue', main: { page: 'queue', input: {} } }),
  );

  addManualRoutes(http, site);

  http.get<{ Params: { link: string } }>('/runs/:link', (request, reply) => {
    const { id, link, repository } = runAt(site, request.params.link);
    return sendPage(site, reply, {
      title: `Run ${id} · ${fullName(repository)}`,
      main: { page: 'run', input: { link } },
    });
  });

  for (const [page, suffix, heading] of [
    ['repository', '', 'Runs'],
    ['history', '/history', 'History'],
  ] as const) {
    http.get<ByRepository>(`/repos/:owner/:name${suffix}`, async (request, reply) => {
      const repository = repositoryView(site, await access.require(readersOf(site, request), request.params));
      const input = { repository, botName: settings.name };
      return sendPage(site, reply, { title: `${heading} · ${fullName(repository)}`, main: { page, input } });
    });
  }

  for (const [name, type] of Object.entries(ASSET_TYPES)) {
    http.get<{ Querystring: { v?: string } }>(`/assets/${name}`, (request, reply) => {
      const { bytes, version } = assetOf(name as AssetName);
      if (request.query.v === version) reply.header('cache-control', 'public, max-age=31536000, immutable');
      return reply.type(`${type}; charset=utf-8`).send(bytes);
    });
  }
}
