import { extname } from 'node:path';
import type { FastifyInstance } from 'fastify';
import { targetTable } from '../../messages/targets.js';
import { HttpError } from '../http-error.js';
import type { Site } from '../site.js';
import { sendPage } from './frame.js';
import { type ManualFile, readManual } from './manual.js';
import { renderManual } from './manual-page.js';

const TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
  '.svg': 'image/svg+xml',
  '.json': 'application/json',
};

/** An address is only ever looked up among the manual's files, and never becomes a path. */
export function addManualRoutes(http: FastifyInstance, site: Site): void {
  let files: ManualFile[] | undefined;
  for (const route of ['/manual', '/manual/*']) {
    http.get<{ Params: { '*'?: string } }>(route, async ({ params: { '*': rest = '' } }, reply) => {
      files ??= await readManual();
      const name = rest.replace(/\.md$/, '');
      const file = files.find(({ address, path }) => address.slice(1) === name || path === `docs/${name}.md`);
      if (!file) throw new HttpError(404, 'The manual has no such page.');
      if (file.title === null) {
        reply.header('content-security-policy', "default-src 'none'; style-src 'unsafe-inline'; sandbox");
        return reply.type(TYPES[extname(file.path)] ?? 'text/plain; charset=utf-8').send(file.bytes);
      }
      const { settings, links, forecaster } = site;
      const installation = {
        name: settings.name,
        root: `${links.prefix}/manual`,
        targets: targetTable(forecaster.fleet()),
      };
      const main = renderManual(file, files, installation);
      return sendPage(site, reply, { title: `${file.title} · Manual`, section: 'Manual', main });
    });
  }
}
