import { setMaxListeners } from 'node:events';
import { Octokit } from '@octokit/core';
import { fetchInTime } from '../common/fetch-in-time.js';
import { Connection } from './connection.js';

const API_VERSION = '2022-11-28';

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

function fetchFromGitHub(url: string, init: RequestInit, signal: AbortSignal): Promise<Response> {
  const headers = new Headers(init.headers);
  headers.set('x-github-api-version', API_VERSION);
  return fetchInTime(url, { ...init, headers }, signal);
}
