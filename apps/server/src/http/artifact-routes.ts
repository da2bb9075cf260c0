import type { FastifyInstance } from 'fastify';
import type { Context } from '../context.js';
import { JobFiles } from '../jobs/job-files.js';
import { HttpError } from './http-error.js';

// Benchmarks wrote these bytes, so a browser must never take them for a page of this origin.
const INERT = {
  'content-security-policy': "sandbox; default-src 'none'",
  'x-robots-tag': 'noindex',
  'cache-control': 'private, no-cache',
};

type ByLink = { Params: { link: string } };

/** A job's link is the only key to its files. */
export function addArtifactRoutes(http: FastifyInstance, { settings, store }: Context): void {
  function filesOf(link: string): JobFiles {
    const job = /^[\da-f]+$/.test(link) ? store.jobs.findByLink(link) : null;
    if (!job) throw new HttpError(404, 'There is no job at this link.');
    return new JobFiles(settings.dataDir, job);
  }

  http.get<ByLink>('/jobs/:link/log.txt', (request, reply) => {
    const log = filesOf(request.params.link).readLog();
    return reply.headers(INERT).type('text/plain; charset=utf-8').send(log);
  });

  http.get<ByLink>('/jobs/:link/artifacts.zip', async (request, reply) => {
    const files = filesOf(request.params.link);
    const size = await files.zipSize();
    if (size === null) throw new HttpError(404, 'This job has no zip.');
    const disposition = `attachment; filename="${files.zipName}"`;
    return reply
      .headers({ ...INERT, 'content-disposition': disposition, 'content-length': size })
      .type('application/zip')
      .send(files.readZip());
  });
}
