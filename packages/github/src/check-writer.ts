import { z } from 'zod';
import type { Connection } from './connection.js';
import type { Repository } from './model.js';
import { toTimestamp } from './schemas.js';

/** Names the button in the webhook that it sends. */
export const RERUN_ACTION = 'rerun';
/** The most that a check run's summary may hold, in UTF-8. */
export const MAX_SUMMARY_BYTES = 65_535;

export type Conclusion = 'success' | 'failure' | 'neutral' | 'cancelled' | 'skipped';

/** Which check run it is. The marker is its `external_id`, which comes back in webhooks. */
export interface CheckIdentity {
  name: string;
  commit: string;
  marker: string;
}

export interface CheckState {
  status: 'queued' | 'in_progress' | 'completed';
  /** Set when it is completed. */
  conclusion: Conclusion | null;
  title: string;
  /** Markdown. */
  summary: string;
  detailsUrl: string;
  startedAt: number | null;
  endedAt: number | null;
  /** The words of the button that a completed one has: up to 20 and 40 characters. */
  rerun: { label: string; description: string };
}

const checkRunSchema = z.object({ id: z.number(), external_id: z.string().nullable(), status: z.string() });

/** The bot's check runs in one repository. */
export class CheckWriter {
  constructor(
    private readonly connection: Connection,
    private readonly repository: Repository,
    private readonly appId: number,
  ) {}

  /** Resolves with its id. */
  async create({ name, commit, marker }: CheckIdentity, state: CheckState): Promise<number> {
    const fields = this.#within({ name, head_sha: commit, external_id: marker, ...fieldsOf(state) });
    return (await this.connection.request('POST /repos/{owner}/{repo}/check-runs', fields, checkRunSchema)).id;
  }

  async update(check_run_id: number, state: CheckState): Promise<void> {
    const route = 'PATCH /repos/{owner}/{repo}/check-runs/{check_run_id}';
    await this.connection.request(route, this.#within({ check_run_id, ...fieldsOf(state) }), z.unknown());
  }

  /** For when it is unknown whether a write took effect. */
  async find({ name, commit, marker }: CheckIdentity): Promise<{ id: number; isCompleted: boolean } | null> {
    const route = 'GET /repos/{owner}/{repo}/commits/{ref}/check-runs';
    const parameters = this.#within({ ref: commit, check_name: name, app_id: this.appId, filter: 'all' });
    for await (const run of this.connection.list(route, parameters, checkRunSchema, 'check_runs')) {
      if (run.external_id === marker) return { id: run.id, isCompleted: run.status === 'completed' };
    }
    return null;
  }

  #within(parameters: object): Record<string, unknown> {
    return { owner: this.repository.owner, repo: this.repository.name, ...parameters };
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
