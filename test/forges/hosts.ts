// For each forge in the list, a running one and a way to act on it as a person.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ForgeSettings } from '@perfbot/forge';
import { gitea, installSignIn, installWebhooks } from '@perfbot/forge/gitea';
import { startPlayground } from '@perfbot/playground';
import { appSettings } from '../support/app-settings.mjs';
import { hasGitea, startGitea } from '../support/gitea.js';

/**
 * It holds the private repository `acme/widgets`, with the branch `main`, which the bot serves. `writer` may write to
 * it and is in the team `core`, `reader` may only read it, and `stranger` may not.
 */
export interface Host {
  settings: ForgeSettings;
  /** Pushed by `writer`. A new branch starts from `main`. Resolves with the commit's id. */
  commit(branch: string, files: Record<string, string | Buffer>): Promise<string>;
  /** These two resolve with the thread's number. */
  openPull(as: string, branch: string, body: string): Promise<number>;
  openIssue(as: string, body: string): Promise<number>;
  comment(as: string, thread: number, body: string): Promise<unknown>;
  /** Resolves with the new tip of `main`. */
  merge(pull: number): Promise<string>;
  /** What a person sees. The reactions are those to the opening text. */
  view(thread: number): Promise<{ labels: string[]; reactions: string[]; comments: string[] }>;
  /** As `NAME: pending`, `NAME: success` or `NAME: failure`. */
  viewChecks(commit: string): Promise<string[]>;
  createToken(as: string): Promise<string>;
  /** Agrees at that address, and resolves with the one that the browser is sent back to. */
  authorize(as: string, url: string): Promise<string>;
  close(): Promise<void>;
}

/** Those whose program is not installed. */
export const MISSING = hasGitea ? [] : ['gitea'];

export const HOSTS: Record<string, (urls: Record<'root' | 'webhookUrl' | 'callbackUrl', string>) => Promise<Host>> = {
  async github({ webhookUrl, callbackUrl }) {
    const dataDir = await mkdtemp(join(tmpdir(), 'perfbot-forge-'));
    const github = await startPlayground({ dataDir });
    github.addOrganization('acme');
    for (const login of ['writer', 'reader', 'stranger']) github.addUser(login);
    github.addTeam('acme', 'core', ['writer']);
    const permissions = { writer: 'write', reader: 'read' } as const;
    const repository = await github.createRepository('acme/widgets', { private: true, permissions });
    github.setWebhookUrl(webhookUrl);
    github.setCallbackUrl(callbackUrl);
    const thread = (number) => repository.threads().find((one) => one.number === number);
    return {
      settings: appSettings(github),
      commit: (branch, files) => repository.commit({ as: 'writer', branch, files }),
      openPull: async (as, head, body) => (await repository.openPull({ as, head, body })).number,
      openIssue: async (as, body) => (await repository.openIssue({ as, title: 'Slow', body })).number,
      comment: (as, number, body) => thread(number).comment({ as, body }),
      merge: (number) => thread(number).merge({ as: 'writer' }),
      view: async (number) => ({
        labels: thread(number).labels,
        reactions: thread(number)
          .reactions()
          .map(({ content }) => content),
        comments: thread(number)
          .comments()
          .map(({ body }) => body),
      }),
      viewChecks: async (id) =>
        repository
          .checkRuns()
          .filter(({ commit }) => commit === id)
          .map(({ name, conclusion }) => `${name}: ${conclusion ?? 'pending'}`),
      createToken: async (as) => github.createToken(as),
      async authorize(as, url) {
        const form = { method: 'POST', headers: { origin: github.url }, body: new URLSearchParams({ as }) };
        return (await fetch(url, { ...form, redirect: 'manual' })).headers.get('location');
      },
      close: () => github.close().then(() => rm(dataDir, { recursive: true })),
    };
  },

  async gitea({ root }) {
    const site = await startGitea();
    await site.addOrganization('acme');
    const repository = await site.createRepository('acme/widgets');
    const settings = site.settings('acme');
    const forge = gitea.connect(settings, new AbortController().signal);
    await installWebhooks(forge, root);
    const get = (path) => repository.api('writer', `GET ${path}`);
    return {
      ...repository,
      settings: { ...settings, signIn: await installSignIn(forge, root) },
      view: async (number) => ({
        labels: (await get(`/issues/${number}/labels`)).map(({ name }) => name),
        reactions: ((await get(`/issues/${number}/reactions`)) ?? []).map(({ content }) => content),
        comments: (await get(`/issues/${number}/comments`)).map(({ body }) => body),
      }),
      createToken: (as) => site.createToken(as, ['read:repository']),
      authorize: site.authorize,
      close: site.close,
    };
  },
};
