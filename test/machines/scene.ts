import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseMachineSettings } from '@perfbot/providers';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, vi } from 'vitest';
import { stringify } from 'yaml';
import { scratch } from '../pipeline/scene.js';
import { startConversation } from '../support/conversation.js';
import { command, QUICK } from '../support/sample-library.js';
import { WORKFLOW, WORKFLOW_PATH } from './runner.mjs';

export const PATIENCE = { timeout: 60_000, interval: 25 };
export const LOCAL_PROVIDER = join(import.meta.dirname, 'local-provider.sh');

/** For a worker on this machine, which says that it has the CPU that is asked for. */
export const workerEnv = (tags = '') => ({
  PERFBOT_SANDBOX: 'process',
  PERFBOT_BENCHMARK_SECONDS: 0.05,
  PERFBOT_TAGS: tags,
});

export const settingsOf = (file) => parseMachineSettings(stringify({ 'sweep-every': '1s', ...file }), '/machines.yml');

export function localCloud(settings = { IDLE: true }) {
  const dir = scratch();
  const home = join(dir, 'machines');
  const read = (...path) => (existsSync(join(dir, ...path)) ? readFileSync(join(dir, ...path), 'utf8') : '');
  const cloud = {
    dir,
    home,
    read,
    target: (tags, env = {}) => ({
      tags,
      provider: 'executable',
      path: LOCAL_PROVIDER,
      settings: { DIR: dir, ...settings },
      env,
    }),
    names: () => (existsSync(home) ? readdirSync(home) : []),
    calls: (command) =>
      read('calls')
        .split('\n')
        .filter((line) => line.startsWith(command))
        .map((line) => line.split(' ')[1]),
    before: (command, script) => writeFileSync(join(dir, `before-${command}`), script),
    mend: (command) => rmSync(join(dir, `before-${command}`)),
    setState: (name, state) => writeFileSync(join(home, name, 'state'), state),
    expectEmpty: () => vi.waitFor(() => expect(cloud.names()).toEqual([]), PATIENCE),
    taken: new Set(),
    /** The name and the token of a machine that no earlier call has given. */
    async next() {
      const tokenOf = (name) => /^PERFBOT_MACHINE_TOKEN=(.+)$/m.exec(read('machines', name, 'env'))?.[1];
      const name = await vi.waitUntil(
        () => cloud.names().find((one) => !cloud.taken.has(one) && tokenOf(one)),
        PATIENCE,
      );
      cloud.taken.add(name);
      return { name, token: tokenOf(name) };
    },
  };
  return cloud;
}

/** A server with no standing worker, unless `options` give it one. */
export async function startScene(file, { server = {}, ...options } = {}) {
  const talk = await startConversation({
    workers: [],
    ...options,
    server: { machines: settingsOf(file), providerEnv: { PATH: process.env.PATH }, ...server },
  });
  const ask = async (words, code = QUICK, as = 'maintainer') => {
    const issue = await talk.repository.openIssue({ as, title: 'Fast?', body: command(words, code) });
    return { issue, status: await talk.expectStatus(issue) };
  };
  const restart = async (settings = {}) => {
    await talk.stopServer();
    await talk.startServer(settings);
  };
  const get = async (path) => fetch(`${talk.server.url}${path}`);
  return {
    talk,
    ask,
    restart,
    metrics: async () => (await get('/metrics')).text(),
    queue: async () => (await get('/api/v1/queue')).json(),
  };
}

/** The repository whose workflow lends runners, and the server's variables for it. */
export async function lendRunners(github, files = { [WORKFLOW_PATH]: WORKFLOW }, name = 'acme/runners') {
  await github.createRepository(name, { files, private: true, installed: false, permissions: { colleague: 'write' } });
  return { PERFBOT_GITHUB_API_URL: github.apiUrl, PERFBOT_ACTIONS_TOKEN: github.createToken('colleague') };
}

/** Brings a machine's deadline forward to now. */
export function endLife(dataDir, name) {
  const database = new DatabaseSync(join(dataDir, 'perfbot.db'), { timeout: 5000 });
  database.prepare('UPDATE machines SET deadline = ? WHERE name = ?').run(Date.now(), name);
  database.close();
}

export function stubEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** A machine that is only its HTTP calls, so that a test can make it fall silent or speak out of turn. */
export function manualMachine(talk, { name, token }) {
  const credential = `pbm_${randomBytes(32).toString('base64url')}`;
  const call = (path, body = {}, api = '/api/machine') =>
    fetch(`${talk.server.url}${api}${path}`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${credential}`,
        'content-type': 'application/json',
        'x-perfbot-worker': name,
        'x-perfbot-session': randomUUID(),
      },
      body: JSON.stringify(body),
    });
  const machine = {
    name,
    credential,
    jobId: 0,
    attempt: 0,
    call,
    status: async (...args) => (await call(...args)).status,
    async join(proof = token) {
      const answer = await call('/join', { name, proof, credential });
      if (answer.ok) machine.jobId = (await answer.json()).jobId;
      return answer.status;
    },
    async begin(tags = ['linux', 'x64', 'amd', 'genoa'], hasContainers = true) {
      expect(await machine.join()).toBe(200);
      expect(await machine.status('/register', { tagSets: [tags], hasContainers })).toBe(200);
      machine.attempt = (await (await call(`/jobs/${machine.jobId}/claim`)).json()).attempt;
      return machine;
    },
    beat: () => machine.status('/heartbeat', { isListening: true, job: null }),
  };
  return machine;
}
