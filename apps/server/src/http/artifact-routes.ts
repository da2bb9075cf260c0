import type { Report } from '@perfbot/contracts';
import type { FastifyInstance } from 'fastify';
import type { Context } from '../context.js';
import { HttpError } from './http-error.js';
import { filesAt } from './site.js';
import { openInZip } from './zip-reader.js';

// Benchmarks wrote these bytes, so a browser must never take them for a page of this origin.
const INERT = { 'content-security-policy': "sandbox; default-src 'none'", 'cache-control': 'private, no-cache' };

// With no `allow-same-origin`, its script has an origin of its own, even outside our frame, and can fetch nothing.
const FLAME_GRAPH_POLICY = [
  'sandbox allow-scripts',
  "default-src 'none'",
  "script-src 'unsafe-inline'",
  "style-src 'unsafe-inline'",
  'img-src data:',
  "base-uri 'none'",
  "frame-ancestors 'self'",
].join('; ');

/** A browser shows these, as plain text. It saves all others. */
const TEXT_FILE = /\.(txt|log|md|diff|asm|json|ya?ml|sh|cs|[cm]?[jt]s)$/i;

type ByLink = { Params: { link: string; '*': string } };

/** A job's files. `guardLinks` has let the reader in. */
export function addArtifactRoutes(http: FastifyInstance, context: Context): void {
  http.get<ByLink>('/jobs/:link/log.txt', (request, reply) => {
    const log = filesAt(context, request.params.link).readLog();
    return reply.headers(INERT).type('text/plain; charset=utf-8').send(log);
  });

  http.get<ByLink>('/jobs/:link/artifacts.zip', async (request, reply) => {
    const files = filesAt(context, request.params.link);
    const size = await files.zipSize();
    if (size === null) throw new HttpError(404, 'This job has no zip.');
    const disposition = `attachment; filename="${files.zipName}"`;
    return reply
      .headers({ ...INERT, 'content-disposition': disposition, 'content-length': size })
      .type('application/zip')
      .send(files.readZip());
  });

  http.get<ByLink>('/jobs/:link/files/*', async (request, reply) => {
    const { link, '*': path } = request.params;
    const files = filesAt(context, link);
    const isFlameGraph = path.endsWith('.html') && flameGraphsOf(await files.readReport()).includes(path);
    const file = (await files.zipSize()) === null ? null : await openInZip(files.zipPath, path);
    if (!file) throw new HttpError(404, "There is no such file in this job's zip.");

    reply.headers({ ...INERT, 'content-length': file.bytes });
    if (isFlameGraph) reply.header('content-security-policy', FLAME_GRAPH_POLICY).type('text/html; charset=utf-8');
    else if (TEXT_FILE.test(path)) reply.type('text/plain; charset=utf-8');
    else reply.header('content-disposition', 'attachment').type('application/octet-stream');
    return reply.send(file.stream);
  });
}

function flameGraphsOf(json: string | null): (string | null)[] {
  const report: Report | null = JSON.parse(json ?? 'null');
  const profiles = report?.comparisons.flatMap((comparison) => comparison.profiles ?? []) ?? [];
  return profiles.flatMap(({ graphs }) => Object.values(graphs));
}
