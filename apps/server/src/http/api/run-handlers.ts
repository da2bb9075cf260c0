import { json } from 'node:stream/consumers';
import { formatCommand } from '@perfbot/command';
import { DISTRIBUTIONS_FILE, distributionSchema } from '@perfbot/contracts';
import { z } from 'zod';
import { HttpError } from '../http-error.js';
import { filesAt, runAt } from '../site.js';
import { listZip, openInZip } from '../zip-reader.js';
import { type Handlers, StoredJson } from './handler.js';
import { readLogWindow } from './log-window.js';
import { jobView, runView } from './views.js';

const MAX_LISTED_FILES = 1000;
const MAX_DISTRIBUTIONS_BYTES = 64 * 1024 ** 2;

/** `guardLinks` has let the reader in. */
export const runHandlers: Handlers<'getRun' | 'getReport' | 'getDistribution' | 'getLog' | 'listFiles'> = {
  async getRun(site, { link }) {
    const run = runAt(site, link);
    const { asked, request } = run.plan;
    return {
      ...runView(site, run, run.repository),
      jobs: site.store.jobs.ofRun(run.id).map((job) => jobView(site, job)),
      command: asked && { text: formatCommand(asked.command, site.settings.name), url: asked.url },
      snippet: request.snippet,
    };
  },

  async getReport(site, { link }) {
    const report = await filesAt(site, link).readReport();
    if (report === null) throw new HttpError(404, 'This job has no report.');
    return new StoredJson(report);
  },

  async getDistribution(site, { link, comparison, result }) {
    const files = filesAt(site, link);
    const file = (await files.zipSize()) === null ? null : await openInZip(files.zipPath, DISTRIBUTIONS_FILE);
    if (!file || file.bytes > MAX_DISTRIBUTIONS_BYTES) {
      file?.stream.destroy();
      throw new HttpError(404, "This job's measurements are not at hand.");
    }
    const found = z.array(z.array(z.unknown())).parse(await json(file.stream))[comparison]?.[result];
    if (found === undefined) throw new HttpError(404, 'The report has no such result.');
    return distributionSchema.parse(found ?? { base: null, head: null });
  },

  getLog: async (site, { link, ...range }) => readLogWindow(filesAt(site, link), range),

  async listFiles(site, { link }) {
    const files = filesAt(site, link);
    const zipBytes = await files.zipSize();
    if (zipBytes === null) return { zipBytes, files: [], count: 0 };
    return { zipBytes, ...(await listZip(files.zipPath, MAX_LISTED_FILES)) };
  },
};
