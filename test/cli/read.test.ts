import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, test } from 'vitest';

const perfbot = fileURLToPath(new URL('../../apps/cli/bin/perfbot.js', import.meta.url));
const samples = fileURLToPath(new URL('../../packages/formats/samples', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'perfbot-read-'));
afterAll(() => rmSync(folder, { recursive: true }));

const read = (args: string[], input: string | Buffer = '') =>
  spawnSync(process.execPath, [perfbot, 'read', ...args], { input, encoding: 'utf8' });

test('a result file becomes JSON', () => {
  const { status, stdout } = read([join(samples, 'pytest-benchmark.json'), '--json']);
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    format: 'pytest-benchmark',
    results: [{ name: 'test_text.py::test_join[8]', metric: 'time', unit: 'ns', value: expect.closeTo(291.4) }, {}],
    failed: [],
  });
});

test('a UTF-16 log reads like a clean one, and its failed benchmark gives status 1', () => {
  const [clean, file] = [join(samples, 'criterion.txt'), join(folder, 'windows.txt')];
  writeFileSync(file, `\ufeff${readFileSync(clean, 'utf8').replaceAll('\n', '\r\n')}`, 'utf16le');
  const { status, stdout } = read([file]);
  expect([status, stdout]).toEqual([1, read([clean]).stdout]);
  expect(stdout).toMatch(/^words::encode +time +2,481,000 +ns +smaller$/m);
  expect(stdout).toContain('Failed: words::panics');
});

const LOG = 'Compiling\nparse  time: [1.0 µs 1.5 µs 2.0 µs]\n';

test.each([
  ['Windows-1252', Buffer.from(LOG, 'latin1'), 2],
  ['UTF-16 with no byte-order mark', Buffer.from(LOG.replaceAll('µ', 'n'), 'utf16le'), 1],
])('a log in %s is refused, with the line and the remedy', (_, bytes, line) => {
  const { status, stderr } = read(['-'], bytes);
  expect([status, stderr]).toEqual([2, expect.stringContaining(`line ${line} is not UTF-8. Save it as UTF-8`)]);
});

test.each([
  ['holds a replacement character of its own', Buffer.from(`\ufffd\n${LOG}`)],
  ['is cut off within a character', Buffer.from(`${LOG}µ`).subarray(0, -1)],
])('a log that %s is read', (_, bytes) => {
  expect(read(['-'], bytes).stdout).toMatch(/^parse +time +1,500 +ns/m);
});

test('names stay text in a terminal, and exact in JSON', () => {
  const input = JSON.stringify([{ name: '/checkout/a\x1b[2J\x9b\n\u202e', unit: 'B', value: 1 }]);
  const args = ['-', '--format', 'custom-smaller', '--checkout', '/checkout'];
  expect(read(args, input).stdout).toContain('./a\\u001b[2J\\u009b\\u000a\\u202e  size');
  const { stdout } = read([...args, '--json'], input);
  expect(stdout).toMatch(/^[ -~\n]+$/);
  expect(JSON.parse(stdout).results[0].name).toBe('./a\x1b[2J\x9b\n\u202e');
});

test('cut-off JSON is refused by name', () => {
  const file = join(folder, 'cut.json');
  writeFileSync(file, readFileSync(join(samples, 'jmh.json')).subarray(0, 500));
  const { status, stdout } = read([file, '--json']);
  expect(status).toBe(2);
  expect(JSON.parse(stdout).error).toMatch(/cut\.json.*cut off/);
});

test('a file past the limit is refused', () => {
  const file = join(folder, 'huge.txt');
  writeFileSync(file, '');
  truncateSync(file, 2 ** 30);
  expect(read([file])).toMatchObject({ status: 2, stderr: expect.stringContaining('67,108,864 bytes') });
});
