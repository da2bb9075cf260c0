import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { App } from '@octokit/app';
import { Octokit } from '@octokit/core';
import { type PlaygroundOptions, type RepositoryOptions, startPlayground } from '@perfbot/playground';
import { expect, onTestFinished } from 'vitest';
import { hasOpenApi, watchConformance } from '../support/openapi.js';

export const at = { owner: 'acme', repo: 'widgets' };

/**
 * A playground with `acme/widgets`, real Octokit as its App, and a receiver that verifies each webhook's signature.
 * The test fails on any violation of GitHub's descriptions that it has not taken out of `violations`.
 */
export async function setScene(repository: RepositoryOptions = {}, options: Partial<PlaygroundOptions> = {}) {
  const dir = await mkdtemp(join(tmpdir(), 'playground-test-'));
  const playground = await startPlayground({ dataDir: join(dir, 'data'), ...options });
  const violations = hasOpenApi ? watchConformance(playground) : [];
  const app = new App({
    appId: playground.app.id,
    privateKey: playground.app.privateKey,
    webhooks: { secret: playground.app.webhookSecret },
    Octokit: Octokit.defaults({ baseUrl: playground.apiUrl }),
  });

  const hooks = [];
  const receiver = { status: 200, onHook: async (_hook) => {} };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (!(await app.webhooks.verify(body, request.headers['x-hub-signature-256'])))
      return response.writeHead(401).end();
    const payload = JSON.parse(body);
    const name = [request.headers['x-github-event'], payload.action].filter(Boolean).join('.');
    const hook = { name, payload, headers: request.headers };
    hooks.push(hook);
    await receiver.onHook(hook);
    return response.writeHead(receiver.status).end();
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  playground.setWebhookUrl(`http://127.0.0.1:${server.address().port}/`);

  onTestFinished(async () => {
    await playground.close();
    server.close();
    await rm(dir, { recursive: true });
    expect(violations).toEqual([]);
  });

  for (const login of ['maintainer', 'contributor', 'stranger']) playground.addUser(login);
  playground.addOrganization('acme');
  const repo = await playground.createRepository('acme/widgets', {
    files: { 'README.md': '# Widgets\n', 'src/sum.js': 'export const sum = 1;\n' },
    permissions: { maintainer: 'write' },
    ...repository,
  });
  const octokit = await app.getInstallationOctokit(repo.installationId);

  return {
    dir,
    playground,
    repo,
    app,
    octokit,
    hooks,
    receiver,
    server,
    violations,
    /** A request about `acme/widgets`, as the installation. Resolves with the body. */
    async api(route: string, parameters = {}) {
      const [method, path = ''] = route.split(' ');
      return (await octokit.request(`${method} /repos/{owner}/{repo}${path}`, { ...at, ...parameters })).data;
    },
    async mintToken(narrowing = {}) {
      const route = 'POST /app/installations/{installation_id}/access_tokens';
      return (await app.octokit.request(route, { installation_id: repo.installationId, ...narrowing })).data;
    },
    withToken: (auth?: string) => new Octokit({ baseUrl: playground.apiUrl, auth }),
    async openPull(branch = 'faster', pull = {}) {
      await repo.commit({ as: 'maintainer', branch, files: { 'src/sum.js': `export const sum = '${branch}';\n` } });
      return repo.openPull({ as: 'maintainer', head: branch, title: 'Sum faster', ...pull });
    },
    async openForkPull() {
      const fork = await repo.fork({ as: 'contributor' });
      await fork.commit({ as: 'contributor', branch: 'patch', files: { 'src/sum.js': 'export const sum = 3;\n' } });
      return { fork, pull: await repo.openPull({ as: 'contributor', fork, head: 'patch' }) };
    },
  };
}

export async function git(cwd: string, ...args: string[]) {
  const env = {
    PATH: process.env.PATH,
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_TERMINAL_PROMPT: '0',
  };
  const identity = ['-c', 'user.name=maintainer', '-c', 'user.email=maintainer@example.com'];
  return (await promisify(execFile)('git', [...identity, ...args], { cwd, env })).stdout.trim();
}

/** The error that a request ends in. It fails the test when the request succeeds. */
export function refusal(request: Promise<unknown>) {
  return request.then(
    () => expect.fail('The request succeeded'),
    (error) => error,
  );
}

export async function statusOf(request: Promise<unknown>) {
  return (await refusal(request)).status;
}
