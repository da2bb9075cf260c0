import { readFile } from 'node:fs/promises';
import type { FastifyInstance } from 'fastify';
import type { Context } from '../context.js';
import { renderManualPage } from './manual-page.js';

const MANUAL = new URL('../../../../docs/commands.md', import.meta.url);

export function addManualRoute(http: FastifyInstance, { settings }: Context): void {
  let page: string | undefined;
  http.get('/', (_request, reply) => reply.redirect('manual'));
  http.get('/manual', async (_request, reply) => {
    page ??= renderManualPage(await readFile(MANUAL, 'utf8'), settings.name);
    return reply
      .header('content-security-policy', "default-src 'none'; style-src 'unsafe-inline'")
      .type('text/html; charset=utf-8')
      .send(page);
  });
}
