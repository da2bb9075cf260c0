import type { Context } from '../context.js';
import { JobFiles } from '../jobs/job-files.js';
import { filesExpired } from '../messages/failures.js';
import type { Job, Run } from '../store/index.js';
import { HttpError } from './http-error.js';
import { ReadAccess } from './readers/read-access.js';
import { Sessions } from './readers/sessions.js';

const LINK = /^[\da-f]+$/;

/** What the pages and their API share. */
export interface Site extends Context {
  sessions: Sessions;
  access: ReadAccess;
}

export function createSite(context: Context): Site {
  const sessions = new Sessions(context.links);
  return { ...context, sessions, access: new ReadAccess(context, sessions) };
}

export function runAt({ store }: Context, link: string): Run {
  const id = LINK.test(link) ? store.pageQueries.runIdOfLink(link) : null;
  if (id === null) throw new HttpError(404, 'There is no run at this link.');
  return store.runs.get(id);
}

export function jobAt({ store }: Context, link: string): Job {
  const job = LINK.test(link) ? store.jobs.findByLink(link) : null;
  if (!job) throw new HttpError(404, 'There is no job at this link.');
  return job;
}

export function filesAt(context: Context, link: string): JobFiles {
  const { store, settings } = context;
  const job = jobAt(context, link);
  const removedAt = store.keptFiles.removedAt(job.id);
  if (removedAt !== null) throw new HttpError(410, filesExpired(settings, removedAt));
  return new JobFiles(settings.dataDir, job);
}
