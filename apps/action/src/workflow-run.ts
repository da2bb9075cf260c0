import { readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { InputError } from '@perfbot/contracts';
import { github, WorkflowClient } from '@perfbot/forge/github';

/** The run of a workflow that this job is part of. */
export interface WorkflowRun {
  client: WorkflowClient;
  id: number;
  event: string;
  payload: unknown;
  /** It is emptied after the job. */
  temporaryDir: string;
  env: Record<string, string | undefined>;
  signal: AbortSignal;
}

export async function openWorkflowRun(
  env: WorkflowRun['env'],
  token: string,
  signal: AbortSignal,
): Promise<WorkflowRun> {
  function variable(name: string): string {
    const value = env[name];
    if (!value) throw new InputError(`${name} is not set. This program runs only as a step of a workflow.`);
    return value;
  }
  const where = { apiUrl: variable('GITHUB_API_URL'), fullName: variable('GITHUB_REPOSITORY'), token };
  return {
    id: Number(variable('GITHUB_RUN_ID')),
    event: variable('GITHUB_EVENT_NAME'),
    payload: JSON.parse(await readFile(variable('GITHUB_EVENT_PATH'), 'utf8')),
    client: await WorkflowClient.open(github, where, signal),
    temporaryDir: env.RUNNER_TEMP || tmpdir(),
    env,
    signal,
  };
}

export const urlOf = ({ client, id }: Pick<WorkflowRun, 'client' | 'id'>): string =>
  `${client.repository.url}/actions/runs/${id}`;

/** The manual of the release that is running. */
export function manualOf({ env }: WorkflowRun): string {
  // An Action in the repository's own folder has neither.
  const [repository, ref] = [env.GITHUB_ACTION_REPOSITORY || env.GITHUB_REPOSITORY, env.GITHUB_ACTION_REF || 'HEAD'];
  return `${env.GITHUB_SERVER_URL}/${repository}/blob/${encodeURIComponent(ref)}/docs/action.md`;
}
