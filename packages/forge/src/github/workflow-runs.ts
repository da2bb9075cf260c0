import { z } from 'zod';
import { orNull } from '../common/status-error.js';
import { connectAsUser } from './client.js';
import type { Connection } from './connection.js';

const PAGE_SIZE = 100;

const runSchema = z
  .object({ id: z.number(), display_title: z.string(), status: z.string().nullable() })
  .transform((run) => ({ id: String(run.id), title: run.display_title, isOver: run.status === 'completed' }));
type WorkflowRun = z.infer<typeof runSchema>;

const workflowSchema = z
  .object({ path: z.string(), state: z.string() })
  .transform(({ path, state }) => ({ path, isActive: state === 'active' }));

const repositorySchema = z
  .object({ id: z.number(), full_name: z.string(), default_branch: z.string() })
  .transform((found) => ({ id: String(found.id), fullName: found.full_name, defaultBranch: found.default_branch }));

/** Starts, finds and cancels the runs of one workflow, which is named by its file. */
export class WorkflowRuns {
  readonly #connection: Connection;
  readonly #repository: { owner?: string; repo?: string };
  readonly #workflow: object;

  constructor(settings: Record<'apiUrl' | 'token' | 'repository' | 'workflow', string>, signal: AbortSignal) {
    const [owner, repo] = settings.repository.split('/');
    this.#connection = connectAsUser(settings.apiUrl, signal, settings.token);
    this.#repository = { owner, repo };
    this.#workflow = { owner, repo, workflow_id: settings.workflow };
  }

  repository(): Promise<z.infer<typeof repositorySchema>> {
    return this.#connection.request('GET /repos/{owner}/{repo}', this.#repository, repositorySchema);
  }

  /** The first hundred of the repository's. */
  async workflows(): Promise<z.infer<typeof workflowSchema>[]> {
    const [route, fields] = [
      'GET /repos/{owner}/{repo}/actions/workflows',
      { ...this.#repository, per_page: PAGE_SIZE },
    ];
    return (await this.#connection.request(route, fields, z.object({ workflows: z.array(workflowSchema) }))).workflows;
  }

  async dispatch(ref: string, inputs: Record<string, string>): Promise<void> {
    const route = 'POST /repos/{owner}/{repo}/actions/workflows/{workflow_id}/dispatches';
    await this.#connection.send(route, { ...this.#workflow, ref, inputs });
  }

  /** Newest first, until a whole page's worth have been over. */
  async recent(): Promise<WorkflowRun[]> {
    const route = 'GET /repos/{owner}/{repo}/actions/workflows/{workflow_id}/runs';
    const runs: WorkflowRun[] = [];
    for await (const run of this.#connection.list(route, { ...this.#workflow }, runSchema, 'workflow_runs')) {
      runs.push(run);
      if (runs.length % PAGE_SIZE === 0 && runs.slice(-PAGE_SIZE).every(({ isOver }) => isOver)) break;
    }
    return runs;
  }

  get(id: string): Promise<WorkflowRun> {
    const route = 'GET /repos/{owner}/{repo}/actions/runs/{run_id}';
    return this.#connection.request(route, { ...this.#repository, run_id: id }, runSchema);
  }

  /** Does nothing for one that is over, or deleted. */
  async cancel(id: string): Promise<void> {
    const route = 'POST /repos/{owner}/{repo}/actions/runs/{run_id}/cancel';
    await orNull(this.#connection.send(route, { ...this.#repository, run_id: id }), 404, 409);
  }
}
