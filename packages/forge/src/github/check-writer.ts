import { z } from 'zod';
import { toTimestamp } from '../common/schemas.js';
import type { CheckIdentity, CheckState, Repository } from '../model.js';
import type { CheckWriter } from '../repository-access.js';
import type { Connection } from './connection.js';
import { RepositoryClient } from './repository-client.js';

/** Names the button in the webhook that it sends. */
export const RERUN_ACTION = 'rerun';
const checkRunSchema = z.object({ id: z.number(), external_id: z.string().nullable(), status: z.string() });

/** A check's marker is the check run's `external_id`, which comes back in webhooks. */
export class CheckRunWriter extends RepositoryClient implements CheckWriter {
  constructor(
    connection: Connection,
    repository: Repository,
    private readonly appId: number,
  ) {
    super(connection, repository);
  }

  async show({ name, commit, marker }: CheckIdentity, state: CheckState, id: number | null): Promise<number> {
    const created = { name, head_sha: commit, external_id: marker, ...fieldsOf(state) };
    if (id === null) return (await this.request('POST /check-runs', created, checkRunSchema)).id;
    await this.write('PATCH /check-runs/{check_run_id}', { check_run_id: id, ...fieldsOf(state) });
    return id;
  }

  async find({ name, commit, marker }: CheckIdentity): Promise<{ id: number; isCompleted: boolean } | null> {
    const fields = { ref: commit, check_name: name, app_id: this.appId, filter: 'all' };
    for await (const run of this.list('GET /commits/{ref}/check-runs', fields, checkRunSchema, 'check_runs')) {
      if (run.external_id === marker) return { id: run.id, isCompleted: run.status === 'completed' };
    }
    return null;
  }
}

function fieldsOf({ status, conclusion, title, summary, detailsUrl, startedAt, endedAt, rerun }: CheckState): object {
  return {
    status,
    details_url: detailsUrl,
    output: { title, summary },
    ...(startedAt !== null && { started_at: toTimestamp(startedAt) }),
    ...(endedAt !== null && { completed_at: toTimestamp(endedAt) }),
    ...(conclusion && { conclusion, actions: [{ ...rerun, identifier: RERUN_ACTION }] }),
  };
}
