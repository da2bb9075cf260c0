// A real server and real workers against the playground. A test fails on any comment that it did not expect.

import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  type CheckRun,
  type Comment,
  type Playground,
  type PlaygroundOptions,
  type Repository,
  startPlayground,
  type Thread,
} from '@perfbot/playground';
import { type Server, type ServerOptions, startServer } from '@perfbot/server';
import { openStore } from '@perfbot/server/store';
import { startWorker, type Worker, type WorkerSettings } from '@perfbot/worker';
import { pino } from 'pino';
import { expect, onTestFinished, vi } from 'vitest';
import type { GitHubSettings } from '../../packages/forge/src/github/settings.js';
import { appSettings } from './app-settings.mjs';
import { hasOpenApi, watchConformance } from './openapi.js';
import { library, QUICK_RESULT } from './sample-library.js';
import { startRedis, testPipelineSettings } from './services.js';

export const BOT = 'perfbot[bot]';
export const WORKER_TOKEN = 'the-token-of-these-workers';
const PATIENCE_MS = 150_000;

type WorkerOptions = Partial<Omit<WorkerSettings, 'pipeline'>> & { limits?: object };

/** The server's, and beside them those of its one forge. */
type Settings = Partial<ServerOptions & GitHubSettings>;
const OF_FORGE =
  'apiUrl token fetchToken repositories webhookSecrets signIn owners allow deny configDir trackingRepository'.split(
    ' ',
  );

interface Options {
  /** The first commit of `acme/widgets`. */
  files?: Record<string, string>;
  isPrivate?: boolean;
  github?: Partial<PlaygroundOptions>;
  /** Null starts none. */
  server?: Settings | null;
  /** Default: one, whatever this machine is. */
  workers?: WorkerOptions[];
  /** A Redis of the test's own, in place of the embedded queue. A list is its options. */
  withRedis?: boolean | string[];
  sandbox?: 'docker' | 'process';
}

export async function startConversation(options: Options = {}): Promise<Conversation> {
  const conversation = new Conversation(await mkdtemp(join(tmpdir(), 'perfbot-talk-')), options);
  onTestFinished(() => conversation.finish(), PATIENCE_MS);
  await conversation.begin();
  return conversation;
}

export class Conversation {
  github: Playground;
  /** `maintainer` and `colleague` can write to it. `contributor` and `stranger` can't. */
  repository: Repository;
  server: Server | null = null;
  redis: Awaited<ReturnType<typeof startRedis>> | null = null;
  workers: Worker[] = [];
  /** Whose comments must be expected. */
  bot = BOT;
  readonly log = pino({ level: process.env.PERFBOT_TEST_LOG ?? 'silent' });
  #port = 0;
  #branches = 0;
  #violations: string[] = [];
  #repositories: Repository[] = [];
  #expected = new Set<number | string>();

  constructor(
    readonly dir: string,
    private readonly options: Options,
  ) {}

  async begin() {
    const { files = library(), isPrivate, server = {}, workers = [{}], withRedis } = this.options;
    this.github = await startPlayground({ dataDir: this.dir, ...this.options.github });
    if (hasOpenApi) this.#violations = watchConformance(this.github);
    this.github.addOrganization('acme');
    for (const login of ['maintainer', 'colleague', 'contributor', 'stranger']) this.github.addUser(login);
    this.repository = await this.createRepository('acme/widgets', { files, private: isPrivate });
    if (withRedis) this.redis = await startRedis(withRedis === true ? undefined : withRedis);
    if (server) await this.startServer();
    for (const worker of server ? workers : []) await this.startWorker(worker);
  }

  async createRepository(fullName: string, options = {}): Promise<Repository> {
    const permissions = { maintainer: 'admin', colleague: 'write' } as const;
    this.#repositories.push(await this.github.createRepository(fullName, { permissions, ...options }));
    return this.#repositories.at(-1);
  }

  /** A restarted server has the same address and data. */
  async startServer(options: Settings = {}) {
    const entries = Object.entries({ ...this.options.server, ...options });
    const part = (isOfForge) => Object.fromEntries(entries.filter(([key]) => OF_FORGE.includes(key) === isOfForge));
    this.server = await startServer({
      dataDir: join(this.dir, 'server'),
      forges: [{ ...appSettings(this.github), ...part(true) }],
      workerToken: WORKER_TOKEN,
      log: this.log,
      port: this.#port,
      redis: this.redis?.address ?? null,
      statusSeconds: 0.2,
      writesPerMinute: 100_000,
      writesPerHour: 1_000_000,
      ...part(false),
    });
    this.#port = Number(new URL(this.server.url).port);
    this.github.setWebhookUrl(this.server.webhookUrl);
    this.github.setCallbackUrl(this.server.callbackUrl);
  }

  async stopServer() {
    await this.server?.close();
    this.server = null;
  }

  async startWorker({ limits, ...settings }: WorkerOptions = {}): Promise<Worker> {
    const pipeline = testPipelineSettings(join(this.dir, 'cache'), this.options.sandbox ?? 'process');
    const quick = this.options.sandbox === 'docker' ? {} : { benchmarkSeconds: 0.05 };
    const worker = await startWorker({
      serverUrl: this.server.url,
      token: WORKER_TOKEN,
      queue: this.redis ? null : this.server.queue,
      pipeline: { ...pipeline, limits: { ...pipeline.limits, ...quick, ...limits } },
      log: this.log,
      ...settings,
    });
    this.workers.push(worker);
    return worker;
  }

  /** What a script of that person's gives to `fetch`, for a private repository's links. */
  withToken(login = 'maintainer') {
    return { headers: { authorization: `Bearer ${this.github.createToken(login)}` } };
  }

  /** A file for `waitingFor`, and the function that lets the snippet go on. */
  gate() {
    const file = join(this.dir, 'gate');
    return { file, open: () => writeFile(file, '') };
  }

  /** By default, the maintainer's pull request that makes `work` four times as slow. */
  async openPull({ as = 'maintainer', files = library({ rounds: 4 }), fork = undefined, ...rest } = {}) {
    const head = `change-${++this.#branches}`;
    await (fork ?? this.repository).commit({ as, branch: head, from: rest.base, files });
    return { branch: head, pull: await this.repository.openPull({ as, head, fork, ...rest }) };
  }

  /** Waits for the bot's next comment in the thread, which must hold all of the texts or patterns. */
  async expectComment(thread: Thread, ...parts: (string | RegExp)[]): Promise<Comment> {
    const comment = await this.github.waitFor(() => this.#unexpected(thread)[0], { timeoutMs: PATIENCE_MS });
    this.#expected.add(comment.id);
    for (const part of parts) expect(comment.body).toMatch(part);
    return comment;
  }

  /** As `expectComment`, for a status comment. Its text changes, so `until` waits for one that matches. */
  async expectStatus(thread: Thread, ...parts: (string | RegExp)[]) {
    const { id } = await this.expectComment(thread, /^\*\*\[Run \d+\]/, ...parts);
    const current = () => thread.comments().find((comment) => comment.id === id);
    const until = async (pattern: RegExp) => {
      await vi.waitFor(() => expect(current().body).toMatch(pattern), { timeout: PATIENCE_MS, interval: 25 });
      return current();
    };
    return { current, until };
  }

  /** A status comment that holds the parts, and then a result with a table, which is returned. */
  async expectRun(thread: Thread, ...parts: (string | RegExp)[]): Promise<Comment> {
    await this.expectStatus(thread, ...parts);
    return this.expectComment(thread, /\| *`work`( <sup>[^<]*<\/sup>)? *\|/, 'artifacts.zip');
  }

  /** A status comment that holds the parts, and then the result of the `QUICK` snippet, which is returned. */
  async expectQuickRun(thread: Thread, ...parts: (string | RegExp)[]): Promise<Comment> {
    await this.expectStatus(thread, ...parts);
    return this.expectComment(thread, QUICK_RESULT);
  }

  /** Waits until the check runs that no earlier call has seen completed are these, as `NAME: CONCLUSION` or `NAME: STATUS`. */
  async expectChecks(...states: string[]): Promise<CheckRun[]> {
    const fresh = () =>
      this.#repositories.flatMap((one) => one.checkRuns()).filter(({ id }) => !this.#expected.has(id));
    const stateOf = ({ name, conclusion, status }) => `${name.replace('perfbot / ', '')}: ${conclusion ?? status}`;
    await vi.waitFor(() => expect(fresh().map(stateOf).sort()).toEqual(states.toSorted()), {
      timeout: PATIENCE_MS / 2,
      interval: 25,
    });
    const checks = fresh().sort((a, b) => states.indexOf(stateOf(a)) - states.indexOf(stateOf(b)));
    for (const { id, status } of checks) if (status === 'completed') this.#expected.add(id);
    return checks;
  }

  async expectIssue(repository: Repository, title: string): Promise<Thread> {
    const issue = await this.github.waitFor(() => this.#unexpectedIssues(repository)[0], { timeoutMs: PATIENCE_MS });
    this.#expected.add(issue.url);
    // Midnight may pass during a test.
    const yesterday = new Date(Date.now() - 86_400_000).toISOString().slice(0, 10);
    const asToday = (text) => text.replace(yesterday, new Date().toISOString().slice(0, 10));
    expect(asToday(issue.title)).toBe(asToday(title));
    return issue;
  }

  /** The ids of the repositories that the server means to run a schedule of by then. */
  schedulesDueBy(time: string | number): number[] {
    const store = openStore(join(this.dir, 'server', 'perfbot.db'));
    try {
      return store.schedules.repositoriesDue(new Date(time).getTime());
    } finally {
      store.close();
    }
  }

  /** Waits until the server has nothing left to read or to say, and checks that it has said nothing more. */
  async expectSilence({ isServing = true } = {}) {
    const store = openStore(join(this.dir, 'server', 'perfbot.db'));
    const pending = () => [
      // The bot's own comments send webhooks, so one may come just as a server stops. It waits for the next start.
      ...(isServing ? store.deliveries.dueIds(Number.MAX_SAFE_INTEGER) : []),
      ...store.messages
        .accountsDue(Number.MAX_SAFE_INTEGER)
        .flatMap((id) => store.messages.next(id, Number.MAX_SAFE_INTEGER, { withEdits: false }) ?? []),
    ];
    await vi.waitFor(() => expect(pending()).toEqual([]), { timeout: 20_000, interval: 20 }).finally(store.close);
    const threads = this.#repositories.flatMap((repository) => repository.threads());
    expect(threads.flatMap((thread) => this.#unexpected(thread)).map(({ body }) => body)).toEqual([]);
    expect(this.#repositories.flatMap((one) => this.#unexpectedIssues(one)).map(({ title }) => title)).toEqual([]);
  }

  async finish() {
    try {
      await Promise.all(this.workers.map((worker) => worker.close()));
      if (this.github) await this.expectSilence({ isServing: this.server !== null });
      expect(this.#violations).toEqual([]);
    } finally {
      await this.stopServer();
      await this.redis?.close();
      await this.github?.close();
      await rm(this.dir, { recursive: true, force: true });
    }
  }

  #unexpected(thread: Thread): Comment[] {
    return thread.comments().filter(({ author, id }) => author === this.bot && !this.#expected.has(id));
  }

  #unexpectedIssues(repository: Repository): Thread[] {
    return repository.threads().filter(({ author, url }) => author === this.bot && !this.#expected.has(url));
  }
}

/** GitHub's times have a grain of one second: what follows this is provably later than what came before. */
export function nextSecond(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, 1020 - (Date.now() % 1000)));
}
