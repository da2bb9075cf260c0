import { createHmac, randomBytes } from 'node:crypto';
import { isSameSecret } from './http/same-secret.js';
import type { Job, Store } from './store/index.js';

/** A worker asks for a token at each fetch, so none has to outlive this process. */
const KEY = randomBytes(32);

/** It fetches that job's code through the server, for as long as this attempt at the job runs. */
export function relayTokenOf({ id, link, attempt, worker }: Job): string {
  return `${id}.${createHmac('sha256', KEY).update(`${link} ${attempt} ${worker}`).digest('hex')}`;
}

export function jobOfRelayToken({ jobs }: Store, token: string): Job | null {
  const job = jobs.find(Number(/^\d{1,15}/.exec(token)?.[0] ?? 0));
  return job?.state === 'running' && isSameSecret(token, relayTokenOf(job)) ? job : null;
}
