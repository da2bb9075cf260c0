import { setMaxListeners } from 'node:events';
import { Octokit } from '@octokit/core';
import { fetchByProxy } from '@perfbot/http';
import { Connection } from './connection.js';

const API_VERSION = '2022-11-28';
const TIMEOUT_MS = 20_000;

/** The signal ends every request under way. */
export function clientFor(baseUrl: string, signal: AbortSignal): typeof Octokit {
  setMaxListeners(0, signal);
  // Requests for tokens pass here too, which they would not in a hook.
  const fetch = (url: string, init: RequestInit): Promise<Response> => fetchFromGitHub(url, init, signal);
  return Octokit.defaults({ baseUrl, userAgent: 'perfbot', request: { fetch } });
}

/** With a person's token, or with none. */
export function connectAsUser(baseUrl: string, signal: AbortSignal, auth?: string): Connection {
  return new Connection(new (clientFor(baseUrl, signal))({ auth }), 'user');
}

async function fetchFromGitHub(url: string, init: RequestInit, signal: AbortSignal): Promise<Response> {
  signal.throwIfAborted();
  const headers = new Headers(init.headers);
  headers.set('x-github-api-version', API_VERSION);
  const request = new AbortController();
  const abort = (): void => request.abort(new Error('it took too long'));
  const timer = setTimeout(abort, TIMEOUT_MS);
  signal.addEventListener('abort', abort);
  try {
    const response = await fetchByProxy(url, { ...init, headers, signal: request.signal });
    // The library takes a body that breaks off for an empty one, so it is read here, within the time limit.
    await response.clone().arrayBuffer();
    return response;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', abort);
  }
}
