import type { Environment } from '../settings/environment.js';

const POLL_SECONDS = 30;
const DEFAULT_PORT = 3000;

export interface Reach {
  /** Where browsers reach the server, and forges too if it has webhooks. */
  url: string;
  hasWebhooks: boolean;
  /** To be saved. */
  settings: Environment;
}

/** The flag's address, or else the one that is saved. With neither, the server polls. */
export function reachOf(flag: string | undefined, saved: Environment, env: Environment): Reach {
  const known = (flag ?? saved.PERFBOT_PUBLIC_URL)?.replace(/\/+$/, '');
  const url = known || `http://127.0.0.1:${env.PERFBOT_PORT || saved.PERFBOT_PORT || DEFAULT_PORT}`;
  if (flag) return { url, hasWebhooks: true, settings: { PERFBOT_PUBLIC_URL: flag } };
  if (known || saved.PERFBOT_POLL_SECONDS) return { url, hasWebhooks: !saved.PERFBOT_POLL_SECONDS, settings: {} };
  return { url, hasWebhooks: false, settings: { PERFBOT_POLL_SECONDS: String(POLL_SECONDS) } };
}
