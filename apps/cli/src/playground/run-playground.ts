import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { blameInputFor, InputError } from '@perfbot/contracts';
import { commandHarness } from '@perfbot/harnesses';
import { chooseLocalSandbox, defaultImageOf, type PipelineSettings, readPipelineSettings } from '@perfbot/pipeline';
import { type Playground, type PullRequest, startPlayground } from '@perfbot/playground';
import { ServerStartError, startServer } from '@perfbot/server';
import { startWorker, WorkerStartError } from '@perfbot/worker';
import { findRepository, gitBytes } from '../local-repository.js';
import { createServiceLog } from '../services/service-process.js';
import type { Environment } from '../settings/environment.js';
import { stopSignal } from '../stop-signal.js';
import { MAINTAINER, offerBranches, openSamplePull, SAMPLE_BENCHMARKS } from './pulls.js';

export interface PlaygroundOptions {
  once?: boolean;
  repo?: string;
  port?: number;
  sandbox?: 'process';
}

const PULL_IMAGE_MS = 30_000;
const REPLY_MS = 30 * 60_000;

export async function runPlayground(options: PlaygroundOptions, env: Environment): Promise<void> {
  const settings = readPipelineSettings(env);
  const ownRepository = options.repo === undefined ? null : await findBranched(options.repo);
  const sandbox = await chooseSandbox(options, defaultImageOf(commandHarness, settings.images), env);
  const stopped = once(stopSignal(), 'abort');
  const log = createServiceLog({ PERFBOT_LOG_LEVEL: 'warn', ...env });
  const dataDir = await mkdtemp(join(tmpdir(), 'perfbot-playground-'));
  const closers = [() => rm(dataDir, { recursive: true, force: true })];
  try {
    const github = await startPlayground({ dataDir, port: options.port ?? 0 }).catch((error) => {
      throw error.syscall === 'listen' ? new InputError(`Can't use port ${options.port}: ${error.code}.`) : error;
    });
    closers.unshift(github.close);
    github.addOrganization('sample');
    for (const login of [MAINTAINER, 'stranger']) github.addUser(login);

    const token = randomBytes(32).toString('hex');
    const { id: appId, privateKey, webhookSecret, clientId, clientSecret } = github.app;
    const app = { apiUrl: github.apiUrl, appId, privateKey, signIn: { clientId, clientSecret } };
    const forges = [{ forge: 'github', ...app, webhookSecrets: [webhookSecret], owners: ['sample', MAINTAINER] }];
    const server = await startServer({ dataDir: join(dataDir, 'server'), forges, workerToken: token, log }).catch(
      blameInputFor(ServerStartError),
    );
    closers.unshift(server.close);
    github.setWebhookUrl(server.webhookUrl);
    github.setCallbackUrl(server.callbackUrl);
    console.log(`Queue: ${server.queue.description}.`);
    console.log(`perfbot's pages: ${server.url}`);

    const pipeline = { ...settings, sandbox };
    const worker = await startWorker({ serverUrl: server.url, token, queue: server.queue, pipeline, log }).catch(
      blameInputFor(WorkerStartError),
    );
    closers.unshift(worker.close);

    const { pull, command } = await openSamplePull(github);
    if (ownRepository) console.log(`\n${(await offerBranches(github, ownRepository)).join('\n')}`);
    if (options.once || !ownRepository) await showConversation(github, pull, command, stopped);
    if (options.once) return;
    console.log(
      `\nComment on the page to run more, and follow the runs at ${server.url}. Ctrl-C stops the playground.`,
    );
    await stopped;
    process.exitCode = 0;
  } finally {
    for (const close of closers) await close();
  }
}

async function findBranched(dir: string): Promise<string> {
  const repository = await findRepository(dir);
  if ((await gitBytes(repository, 'for-each-ref', '--count=1', 'refs/heads')).length === 0)
    throw new InputError(`There is nothing to measure in ${repository}, since it has no branch with a commit.`);
  return repository;
}

async function chooseSandbox(
  options: PlaygroundOptions,
  image: string,
  env: Environment,
): Promise<PipelineSettings['sandbox']> {
  const { sandbox, reason } = options.sandbox
    ? { sandbox: { kind: options.sandbox }, reason: 'You asked for them.' }
    : await chooseLocalSandbox(env, image, console.log, AbortSignal.timeout(PULL_IMAGE_MS));
  console.log(
    reason ? `Sandbox: plain processes, with no isolation. ${reason}` : `Sandbox: Docker, with the image ${image}.`,
  );
  return sandbox;
}

async function showConversation(
  github: Playground,
  pull: PullRequest,
  command: string,
  stopped: Promise<unknown>,
): Promise<void> {
  console.log(`\n${MAINTAINER} comments on ${pull.url}\n\n${command}\n\nWaiting for the bot`);
  await pull.comment({ as: MAINTAINER, body: command });
  // The status comment comes first, and calls nobody.
  const isResult = ({ body }: { body: string }): boolean => body.includes(`cc @${MAINTAINER}`);
  const reply = github.waitFor(() => pull.comments().find(isResult)?.body, { timeoutMs: REPLY_MS });
  const body = await Promise.race([reply, stopped.then(() => null)]);
  if (body === null) return;
  console.log(`\n${body.replace(/<!--.*-->$/, '').trim()}\n\nThe pull request's page: ${pull.url}`);
  if (!SAMPLE_BENCHMARKS.every((name) => body.includes(`\`${name}\``))) process.exitCode = 1;
}
