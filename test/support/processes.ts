// The built command, as a server or a worker of its own.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { onTestFinished, vi } from 'vitest';
import { BIN, commandEnvironment } from './command.js';

export function serverEnvironment(talk, extra = {}) {
  const { apiUrl, app } = talk.github;
  writeFileSync(join(talk.dir, 'app.pem'), app.privateKey);
  return commandEnvironment({
    PERFBOT_APP_ID: String(app.id),
    PERFBOT_PRIVATE_KEY_FILE: join(talk.dir, 'app.pem'),
    PERFBOT_WEBHOOK_SECRET: app.webhookSecret,
    PERFBOT_GITHUB_API_URL: apiUrl,
    PERFBOT_OWNERS: 'acme',
    PERFBOT_PUBLIC_URL: 'https://perfbot.example/bench',
    PERFBOT_PORT: '0',
    PERFBOT_DATA_DIR: join(talk.dir, 'server'),
    PERFBOT_STATUS_SECONDS: '1',
    ...extra,
  });
}

/** Starts the built command, and waits for the log line that begins with `ready`. */
export async function launch(words, env, ready) {
  const child = spawn(BIN, words.split(' '), { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit').then(([status]) => status);
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(async () => {
    await stop('SIGKILL');
  });
  const lines = [];
  createInterface(child.stdout).on('line', (line) => lines.push(JSON.parse(line)));
  const heard = (start) => vi.waitUntil(() => lines.find(({ msg }) => msg.startsWith(start)), 90_000);
  await heard(ready);
  const url = lines.find((line) => line.url)?.url;
  return { child, stop, exited, heard, lines, url, said: lines.map(({ msg }) => msg).join('\n') };
}

/** Runs the built command to its end, without holding up a server in this process. */
export async function perfbot(args, env, input = undefined) {
  const running = promisify(execFile)(BIN, args, { env, cwd: '/' });
  if (input) running.child.stdin.end(input);
  const { code = 0, stdout, stderr } = await running.catch((error) => error);
  return { status: code, stdout, stderr };
}

export { freePort } from '../faults/service.mjs';
