// The workflows that `perfbot init --action` writes, and the Action as a release packs it, run by act against the playground.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { afterAll, onTestFinished } from 'vitest';
import { repository, scratch } from '../pipeline/scene.js';
import { setScene } from '../playground/scene.js';
import { BIN, commandEnvironment } from '../support/command.js';
import { relay } from './relay.mjs';

export const TOOLS = process.env.PERFBOT_TEST_WORKFLOW_TOOLS;
export const READS = { contents: 'read', pull_requests: 'read', issues: 'read' };
export const WRITES = { contents: 'read', pull_requests: 'write', issues: 'write', actions: 'read' };

const ACTION = `acme/perfbot@${'1'.repeat(40)}`;
const own = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Gives the folder of a repository that has them. */
export function writeWorkflows(...args) {
  const { dir } = repository({ 'README.md': '' });
  execFileSync(BIN, ['init', '--repo', dir, '--action', ...args], { env: commandEnvironment() });
  return dir;
}

/** For one file of tests. */
export function packedAction() {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-action-'));
  afterAll(() => rmSync(dir, { recursive: true }));
  return () => {
    if (!existsSync(join(dir, 'action.yml')))
      execFileSync(process.execPath, [own('../../infra/dev/pack-action.mjs'), dir]);
    return dir;
  };
}

/** `edit` changes the main workflow's text, as a user would. */
export async function workflowScene(packed, files, edit = (workflow) => workflow) {
  const scene = await setScene({ files });
  const { playground, repo, hooks } = scene;
  const dir = writeWorkflows(ACTION);
  const main = join(dir, '.github/workflows/perfbot.yml');
  writeFileSync(main, edit(readFileSync(main, 'utf8')));
  const { port } = new URL(playground.url);
  const socket = join(scratch(), 'playground.sock');
  const server = await relay({ path: socket }, { host: '127.0.0.1', port: Number(port) });
  onTestFinished(() => void server.close());

  /** Runs the workflows for an event. Its payload is by default that of the last such webhook. */
  async function act(
    event,
    {
      permissions = WRITES,
      variables: more = {},
      payload = hooks.findLast(({ name }) => name.split('.')[0] === event).payload,
    } = {},
  ) {
    const home = scratch();
    const [eventFile, artifacts] = [join(home, 'event.json'), join(home, 'artifacts')];
    writeFileSync(eventFile, JSON.stringify(payload));
    const variables = {
      GITHUB_API_URL: playground.apiUrl,
      GITHUB_REPOSITORY: repo.fullName,
      DOCKER_HOST: `unix://${home}/none.sock`,
      PERFBOT_BENCHMARK_SECONDS: 4,
      ...more,
    };
    const command = [
      ...['--net', ...(process.getuid() === 0 ? [] : ['--map-root-user'])],
      ...[process.execPath, own('isolated.mjs'), port, socket, join(TOOLS, 'act'), event, '--json'],
      ...['--eventpath', eventFile, '--secret', `GITHUB_TOKEN=${repo.createJobToken(permissions)}`],
      ...['ubuntu-latest', 'ubuntu-24.04-arm'].flatMap((label) => ['--platform', `${label}=-self-hosted`]),
      ...['--local-repository', `${ACTION}=${packed()}`, '--no-cache-server', '--container-daemon-socket', '-'],
      ...['--artifact-server-addr', '127.0.0.1', '--artifact-server-path', artifacts],
      ...Object.entries(variables).flatMap(([name, value]) => ['--env', `${name}=${value}`]),
    ];
    const PATH = [dirname(process.execPath), process.env.PATH].join(delimiter);
    const env = { PATH, HOME: home, ACT_DISABLE_VERSION_CHECK: '1', DOCKER_HOST: `unix://${home}/none.sock` };
    const child = spawn('unshare', command, { cwd: dir, env, stdio: ['ignore', 'pipe', 'pipe'] });
    const [printed, complaints, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'exit'),
    ]);
    const lines = printed.split('\n').flatMap((line) => (line.startsWith('{') ? JSON.parse(line) : []));
    const uploaded = existsSync(artifacts)
      ? readdirSync(artifacts, { recursive: true }).filter((path) => path.endsWith('.zip'))
      : [];
    return {
      status,
      log: [...lines.map(({ msg }) => msg.trimEnd()), complaints].join('\n'),
      /** Each job's id and result, in the order in which they ended. */
      jobs: lines
        .filter(({ jobResult }) => jobResult && jobResult !== 'skipped')
        .map(({ jobID, jobResult }) => `${jobID} ${jobResult}`),
      summaryOf: (job) =>
        lines
          .filter(({ jobID, command }) => jobID === job && command === 'summary')
          .map(({ content }) => content)
          .join('\n'),
      /** The paths of their zips, by name. */
      artifacts: Object.fromEntries(uploaded.map((path) => [basename(path, '.zip'), join(artifacts, path)])),
    };
  }

  const repliesIn = (thread) => thread.comments().filter(({ author }) => author === 'perfbot[bot]');
  return { ...scene, act, repliesIn };
}
