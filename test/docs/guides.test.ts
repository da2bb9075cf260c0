// Follows the guides as a reader would: saves their files, types their commands, and compares what is printed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratch } from '../pipeline/scene.js';
import { commandEnvironment } from '../support/command.js';
import { tokensOf } from './manual.js';

const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'reader'],
    [`GIT_${role}_EMAIL`, 'reader@example.com'],
  ]),
);

/** Figures vary, and so does the verdict on what is unchanged. */
const plain = (text) =>
  text
    .replace(/\b[\da-f]{7}\b|\d[\d.,]*( [µnm]s)?/g, '0')
    .replace(/, 0 (same|inconclusive|faster)$|(?<=sum.*\)) +\w+$/gm, '')
    .replace(/ +/g, ' ');

/** `…` stands for any text. */
const patternOf = (shown) =>
  new RegExp(
    plain(shown)
      .split(/\n?…\n?/)
      .map((part) => part.replace(/[.*+?^$()[\]{}|\\]/g, '\\$&'))
      .join('.*'),
    's',
  );

/** Gives the output of the last command, which may still be running. */
async function follow(page, cwd, env) {
  let printed = '';
  for (const { lang, text } of tokensOf(`docs/guides/${page}.md`, 'code')) {
    const file = lang === 'js' && /^\/\/ (\S+)\n/.exec(text)?.[1];
    if (file) writeFileSync(join(cwd, file), text);
    for (const [, command, shown] of lang === 'console' ? text.matchAll(/^\$ (.*)\n?((?:(?!\$ ).*\n?)*)/gm) : []) {
      const stays = command.startsWith('perfbot playground');
      const child = spawn('sh', ['-c', `${stays ? 'exec ' : ''}${command}`], { cwd, env });
      const closed = once(child, 'close');
      onTestFinished(() => child.kill() && closed);
      let complaints = '';
      printed = '';
      child.stdout.on('data', (chunk) => (printed += chunk));
      child.stderr.on('data', (chunk) => (complaints += chunk));
      if (!stays) expect((await closed)[0], complaints).toBe(0);
      await vi.waitFor(() => expect(plain(printed), complaints).toMatch(patternOf(shown)), stays ? 60_000 : 1);
    }
  }
  return printed;
}

test('the three guides lead to a verdict', async () => {
  const dir = join(scratch(), 'demo');
  mkdirSync(dir);
  const env = commandEnvironment({ ...IDENTITY, NO_COLOR: '1', PERFBOT_BENCHMARK_SECONDS: '4' });
  expect(await follow('terminal', dir, env)).toContain('slower');
  expect(await follow('action', dir, env)).toContain('perfbot.yml');

  const pull = new URL(/slower: (\S+)/.exec(await follow('server', dir, env))[1]);
  const [comment] = tokensOf('docs/guides/server.md', 'code').filter(({ lang }) => lang === 'markdown');
  const body = new URLSearchParams({ as: 'maintainer', body: comment.text });
  await fetch(`${pull}/comments`, { method: 'POST', headers: { origin: pull.origin }, body });
  await vi.waitFor(async () => expect(await (await fetch(pull)).text()).toMatch(/&gt; unique<.*<strong>slower/s), {
    timeout: 120_000,
    interval: 500,
  });
});
