import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { WORKER_TOKEN } from './conversation.js';

/** A worker that is only its HTTP calls, so that a test can make it fall silent or speak out of turn. */
export function manualWorker(talk, name, token = WORKER_TOKEN) {
  const headers = { authorization: `Bearer ${token}`, 'x-perfbot-worker': name, 'x-perfbot-session': randomUUID() };
  const call = (path, body = {}) => {
    const isBytes = typeof body === 'string';
    return fetch(`${talk.server.url}/api/worker${path}`, {
      method: isBytes ? 'PUT' : 'POST',
      headers: { ...headers, 'content-type': isBytes ? 'application/octet-stream' : 'application/json' },
      body: isBytes ? body : JSON.stringify(body),
    });
  };
  return {
    ask: async (path, body) => (await call(path, body)).json(),
    status: async (path, body) => (await call(path, body)).status,
    register: async (more = {}) =>
      expect((await call('/register', { tagSets: [['linux']], ...more })).status).toBe(200),
    async claim(jobId) {
      await expect
        .poll(
          async () => {
            await call('/heartbeat', { isListening: true, job: null });
            return (await call(`/jobs/${jobId}/claim`)).status;
          },
          { timeout: 30_000 },
        )
        .toBe(200);
    },
  };
}
