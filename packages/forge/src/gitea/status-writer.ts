import { z } from 'zod';
import { idSchema } from '../common/schemas.js';
import type { CheckIdentity, CheckState, Conclusion } from '../model.js';
import type { CheckWriter } from '../repository-access.js';
import { all } from './connection.js';
import { RepositoryClient } from './repository-client.js';

const MAX_DESCRIPTION = 255;
/** What passes as a check run passes here. A `warning` holds up a merge, and Forgejo has no `skipped`. */
const STATES: Record<Conclusion, string> = {
  success: 'success',
  neutral: 'success',
  failure: 'failure',
  cancelled: 'warning',
  skipped: 'warning',
};

const statusSchema = idSchema.extend({ status: z.string(), context: z.string(), target_url: z.string() });

/** A status can't be changed, so each state is a new one. The marker is the fragment of its link. */
export class StatusWriter extends RepositoryClient implements CheckWriter {
  async show({ name, commit, marker }: CheckIdentity, { conclusion, title, detailsUrl }: CheckState): Promise<number> {
    const fields = {
      commit,
      context: name,
      state: conclusion ? STATES[conclusion] : 'pending',
      description: [...title].slice(0, MAX_DESCRIPTION).join(''),
      target_url: `${detailsUrl}#${marker}`,
    };
    return (await this.request('POST /statuses/{commit}', fields, idSchema)).id;
  }

  async find({ name, commit, marker }: CheckIdentity): Promise<{ id: number; isCompleted: boolean } | null> {
    const statuses = await all(this.list('GET /statuses/{commit}', { commit }, statusSchema));
    const own = statuses.filter(({ context, target_url }) => context === name && target_url.endsWith(`#${marker}`));
    const [last] = own.sort((a, b) => b.id - a.id);
    return last ? { id: last.id, isCompleted: last.status !== 'pending' } : null;
  }
}
