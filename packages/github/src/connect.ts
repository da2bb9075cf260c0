import { setMaxListeners } from 'node:events';
import { App } from '@octokit/app';
import { Octokit } from '@octokit/core';
import { Connection } from './connection.js';
import { fetchFromGitHub } from './fetch.js';
import type { GitHub } from './github.js';
import { GitHubApp } from './github-app.js';
import { GitHubToken, type TokenSettings } from './github-token.js';
import { type ClientCredentials, TokenHolder, UserAuthorization } from './user-authorization.js';

/** `apiUrl` is `https://api.github.com`, or `https://HOST/api/v3` for GitHub Enterprise Server. */
export type GitHubSettings = { apiUrl: string } & ({ appId: number; privateKey: string } | TokenSettings);

export function clientFor(apiUrl: string, signal: AbortSignal): typeof Octokit {
  setMaxListeners(0, signal);
  return Octokit.defaults({
    baseUrl: apiUrl,
    userAgent: 'perfbot',
    // Requests for tokens pass here too, which they would not in a hook.
    request: { fetch: (url: string, init: RequestInit) => fetchFromGitHub(url, init, signal) },
  });
}

/** The signal ends every request under way. */
export function connectGitHub(settings: GitHubSettings, signal: AbortSignal, warn: (message: string) => void): GitHub {
  const Client = clientFor(settings.apiUrl, signal);
  const log = { debug: () => {}, info: () => {}, warn, error: warn };
  if ('token' in settings) {
    const octokit = new Client({ auth: settings.token, log });
    return new GitHubToken(settings, new Connection(async () => octokit, 'user'));
  }
  const app = new App({ appId: settings.appId, privateKey: settings.privateKey, log, Octokit: Client });
  return new GitHubApp(app, settings.appId, new Connection(async () => app.octokit, 'app'));
}

export function connectSignIn(client: ClientCredentials, apiUrl: string, signal: AbortSignal): UserAuthorization {
  return new UserAuthorization(client, apiUrl, (url, init) => fetchFromGitHub(url, init, signal));
}

export function connectTokenHolder(token: string, apiUrl: string, signal: AbortSignal): TokenHolder {
  const octokit = new (clientFor(apiUrl, signal))({ auth: token });
  return new TokenHolder(new Connection(async () => octokit, 'user'));
}
