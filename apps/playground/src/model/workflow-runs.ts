import { generateKeyPair, type KeyObject, randomUUID, sign } from 'node:crypto';
import { promisify } from 'node:util';
import type { WorkflowRun } from '../types.js';
import type { RepositoryRecord } from './records.js';

export interface WorkflowRunRecord extends Pick<WorkflowRun, 'id' | 'title' | 'inputs'> {
  repository: RepositoryRecord;
  path: string;
  branch: string;
  commit: string;
  /** Null until it is over. */
  conclusion: 'success' | 'cancelled' | null;
  cancelling: AbortController;
  /** With which its job asks for OIDC tokens. Null without `id-token: write`. */
  requestToken: string | null;
  createdAt: Date;
}

const TOKEN_SECONDS = 300;
const KEY_ID = 'playground';

/** Making a key is slow, so a process makes one, and only when it is needed. */
let keys: Promise<{ publicKey: KeyObject; privateKey: KeyObject }> | undefined;
function signingKeys(): NonNullable<typeof keys> {
  keys ??= promisify(generateKeyPair)('rsa', { modulusLength: 2048 });
  return keys;
}

export const issuerAt = (url: string): string => `${url}/_services/token`;

export async function publicKeySet(): Promise<object> {
  const { publicKey } = await signingKeys();
  return { keys: [{ ...publicKey.export({ format: 'jwk' }), kid: KEY_ID, alg: 'RS256', use: 'sig' }] };
}

/** `changes` replace its claims. */
export async function idTokenOf(url: string, run: WorkflowRunRecord, audience: string, changes = {}): Promise<string> {
  const { repository, branch, path } = run;
  const [ref, now] = [`refs/heads/${branch}`, Math.floor(Date.now() / 1000)];
  const claims = {
    ...{ iss: issuerAt(url), aud: audience, sub: `repo:${repository.fullName}:ref:${ref}`, jti: randomUUID() },
    ...{ iat: now, nbf: now, exp: now + TOKEN_SECONDS },
    ...{ repository: repository.fullName, repository_id: String(repository.id), ref, sha: run.commit },
    ...{ workflow_ref: `${repository.fullName}/${path}@${ref}`, event_name: 'workflow_dispatch' },
    ...{ run_id: String(run.id), run_attempt: '1', runner_environment: 'github-hosted' },
    ...changes,
  };
  const parts = [{ alg: 'RS256', typ: 'JWT', kid: KEY_ID }, claims];
  const text = parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  return `${text}.${sign('sha256', Buffer.from(text), (await signingKeys()).privateKey).toString('base64url')}`;
}

export function workflowRunHandle(url: string, run: WorkflowRunRecord): WorkflowRun {
  const { id, title, inputs, requestToken } = run;
  return {
    id,
    title,
    inputs,
    env: requestToken
      ? {
          ACTIONS_ID_TOKEN_REQUEST_URL: `${issuerAt(url)}/runs/${id}?api-version=2.0`,
          ACTIONS_ID_TOKEN_REQUEST_TOKEN: requestToken,
        }
      : {},
    cancelled: run.cancelling.signal,
    createIdToken: (audience, changes) => idTokenOf(url, run, audience, changes),
    complete() {
      run.conclusion ??= 'success';
    },
  };
}
