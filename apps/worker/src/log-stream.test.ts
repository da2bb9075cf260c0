import { MAX_LOG_CHUNK_BYTES } from '@perfbot/contracts/worker';
import { maskSecrets } from '@perfbot/pipeline';
import { expect, test, vi } from 'vitest';
import { LogStream } from './log-stream.js';

test('the log arrives whole while the job runs, though a piece fails on the way', async () => {
  const file = Buffer.alloc(4 * MAX_LOG_CHUNK_BYTES);
  const arrived = () => file.toString().replace(/\0+$/, '');
  let pieces = 0;
  const log = new LogStream(async (offset, bytes) => {
    if (++pieces === 2) throw new Error('The server is away');
    bytes.subarray(0, MAX_LOG_CHUNK_BYTES).copy(file, offset);
  });
  log.write(`${'界'.repeat(MAX_LOG_CHUNK_BYTES)}\n`);
  await vi.waitUntil(() => arrived() === log.text, { timeout: 20_000, interval: 200 });
  log.write('The end\n');
  await log.close();
  expect(arrived() === log.text).toBe(true);
  expect(log.text).toMatch(/\nThe end\n$/);
});

test('tokens are masked, long ones too', async () => {
  const log = new LogStream(async () => {});
  log.write(`fetch https://x:ghs_${'a'.repeat(36)}@host and ghs_123_${'eyJ-b_c.'.repeat(60)}d, weighs_little\n`);
  await log.close();
  expect(log.text).toBe('fetch https://***@host and ***, weighs_little\n');
});

test.each([
  ['git clone https://bot:hunter2@git.example/a.git', 'git clone https://***@git.example/a.git'],
  [`token=pbw_${'a-'.repeat(20)} set`, 'token=*** set'],
  ['http://127.0.0.1:8080/@scope/name', 'http://127.0.0.1:8080/@scope/name'],
])('%s is masked where it must be', (line, masked) => {
  expect(maskSecrets(line)).toBe(masked);
});
