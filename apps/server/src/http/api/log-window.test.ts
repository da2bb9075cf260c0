import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { JobFiles } from '../../jobs/job-files.js';
import { readLogWindow } from './log-window.js';

async function logOf(...attempts) {
  const dir = await mkdtemp(join(tmpdir(), 'perfbot-log-'));
  onTestFinished(() => rm(dir, { recursive: true }));
  const filesOf = (attempt) => new JobFiles(dir, { id: 1, attempt });
  for (const [index, text] of attempts.entries()) {
    if (text) await filesOf(index + 1).writeLog(0, Readable.from([Buffer.from(text)]), Infinity);
  }
  return filesOf(attempts.length);
}

const lines = Array.from({ length: 9000 }, (_, line) => `línea ${line} 𝒳\n`).join('');

test.each([
  ['lines', [lines], lines],
  ['one endless line', [`a${'𝒳€'.repeat(30_000)}\n`], `a${'𝒳€'.repeat(30_000)}\n`],
  ['attempts', [lines, '', 'end\n'], `${lines}\n===== Attempt 2 =====\n\n===== Attempt 3 =====\nend\n`],
  ['nothing', [], ''],
])('the windows over %s join up, forwards and backwards', async (_, attempts, whole) => {
  const files = await logOf(...attempts);
  const [forwards, backwards] = [[await readLogWindow(files, { from: 0 })], [await readLogWindow(files, {})]];
  while (forwards.at(-1).end < files.logSize())
    forwards.push(await readLogWindow(files, { from: forwards.at(-1).end }));
  while (backwards[0].start > 0) backwards.unshift(await readLogWindow(files, { before: backwards[0].start }));
  for (const windows of [forwards, backwards]) {
    expect(windows.map(({ text }) => text).join('')).toBe(whole);
    expect(Math.max(...windows.map(({ start, end }) => end - start))).toBeLessThanOrEqual(65_536);
    if (whole === lines) for (const { text } of windows) expect(text).toMatch(/^línea.*\n$/s);
  }
});

test('half a character waits for its rest, and an offset past the end yields nothing', async () => {
  const files = await logOf(Buffer.from('ab€').subarray(0, 4));
  expect(await readLogWindow(files, { from: 0 })).toEqual({ text: 'ab', start: 0, end: 2, size: 4 });
  expect(await readLogWindow(files, { from: 99 })).toEqual({ text: '', start: 4, end: 4, size: 4 });
});
