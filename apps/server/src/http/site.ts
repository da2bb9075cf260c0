import type { UserAuthorization } from '@perfbot/github';
import type { Run } from '@perfbot/store';
import type { Context } from '../context.js';
import { JobFiles } from '../jobs/job-files.js';
import { filesExpired } from '../words/expiry.js';
import { HttpError } from './http-error.js';
import { Assets } from './pages/assets.js';
import { ReadAccess } from './readers/read-access.js';
import { Sessions } from './readers/sessions.js';

const LINK = /^[\da-f]+$/;

/** What the pages and their API share. */
export interface Site extends Context {
  /** Null where nobody can sign in. */
  authorization: UserAuthorization | null;
  sessions: Sessions;
  access: ReadAccess;
  assets: Assets;
}

export function createSite(context: Context, authorization: UserAuthorization | null): Site {
  const sessions = new Sessions(context.links);
  return { ...context, authorization, sessions, access: new ReadAccess(context, sessions), assets: new Assets() };
}

export function runAt({ store }: Context, link: string): Run {
  const id = LINK.test(link) ? store.listings.runIdOfLink(link) : null;
  if (id === null) throw new HttpError(404, 'There is no run at this link.');
  return store.runs.get(id);
}

export function filesAt({ store, settings }: Context, link: string): JobFiles {
  const job = LINK.test(link) ? store.jobs.findByLink(link) : null;
  if (!job) throw new HttpError(404, 'There is no job at this link.');
  const removedAt = store.keptFiles.removedAt(job.id);
  if (removedAt !== null) throw new HttpError(410, filesExpired(settings, removedAt));
  return new JobFiles(settings.dataDir, job);
}
