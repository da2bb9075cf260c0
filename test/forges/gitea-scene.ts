import { gitea, installSignIn, installWebhooks } from '@perfbot/forge/gitea';
import { vi } from 'vitest';
import { appSettings } from '../support/app-settings.mjs';
import { startConversation } from '../support/conversation.js';
import { freePort } from '../support/processes.js';

export const PATIENCE = { timeout: 120_000, interval: 500 };
const { signal } = new AbortController();

export const repliesIn = async (repository, number): Promise<string[]> =>
  (await repository.api('writer', `GET /issues/${number}/comments`))
    .filter(({ user }) => user.login === 'bot')
    .map(({ body }) => body);

/** Gives a command, and resolves with the bot's next comment. */
export async function ask(repository, as, number, words) {
  const { length } = await repliesIn(repository, number);
  await repository.comment(as, number, `@perfbot ${words}`);
  return vi.waitUntil(async () => (await repliesIn(repository, number))[length], PATIENCE);
}

/** A server with no worker, for that organisation here and for `acme` on the playground. */
export async function serve(site, owner, options = {}) {
  const talk = await startConversation({ server: null, ...options });
  const settings = site.settings(owner);
  const port = await freePort();
  const forge = gitea.connect(settings, signal);
  await installWebhooks(forge, `http://127.0.0.1:${port}`);
  const signIn = await installSignIn(forge, `http://127.0.0.1:${port}`);
  const start = (more = {}) =>
    talk.startServer({ port, forges: [appSettings(talk.github), { ...settings, signIn }], ...more });
  await start();
  return { talk, start, forge };
}
