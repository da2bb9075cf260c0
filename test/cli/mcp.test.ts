// The SDK's own client, against the built command.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test, vi } from 'vitest';
import { git, repository, scratch, writeFiles } from '../pipeline/scene.js';
import { BIN, commandEnvironment } from '../support/command.js';

const library = (rounds) => ({
  'lib.mjs': `export function planted() { let x = 1; for (let n = 0; n < ${rounds}; n++) x = Math.imul(x ^ n, 16777619); return x === 0; }`,
});
const BENCHMARKS = {
  'a.bench.mjs': "import { bench } from 'vitest'; import { planted } from './lib.mjs'; bench('work', () => planted());",
};
const PATIENT = { timeout: 150_000 };

async function connect(dir) {
  const env = commandEnvironment({ PERFBOT_BENCHMARK_SECONDS: '5' });
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: BIN, args: ['mcp', '--sandbox', 'process'], cwd: dir, env }),
  );
  onTestFinished(() => client.close());
  const call = (name, input = {}, options = {}) =>
    client.callTool({ name, arguments: input }, { ...PATIENT, ...options });
  return { client, call, jobs: () => readdirSync(join(env.PERFBOT_CACHE_DIR, 'jobs')) };
}

test('an agent lists the benchmarks, and learns that one edit is slower, and where, and that another is faster', async () => {
  const { dir } = repository({ ...library(20_000), ...BENCHMARKS });
  const { client, call } = await connect(dir);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['list_benchmarks', 'compare', 'profile']);
  expect((await call('list_benchmarks')).structuredContent).toMatchObject({ benchmarks: ['a.bench.mjs > work'] });

  writeFiles(dir, library(200_000));
  const messages = [];
  const slower = await call('profile', {}, { onprogress: ({ message }) => messages.push(message) });
  expect(slower.structuredContent).toMatchObject({ head: 'the work tree', counts: { worse: 1 } });
  expect(slower.structuredContent.rows[0].functions[0].name).toBe('planted');
  expect(messages).toContainEqual(expect.stringMatching(/^Measuring a.bench.mjs/));

  writeFiles(dir, library(2000));
  const code = "import { planted } from './lib.mjs'; bench('own', () => planted());";
  const faster = await call('compare', { base: 'HEAD', snippet: { language: 'javascript', code } });
  expect(JSON.parse(faster.content[0].text).rows).toMatchObject([{ name: 'own', verdict: 'better' }]);
  expect(git(dir, 'status', '--short')).toBe('M lib.mjs');
});

test('a mistake is an error that names its cause, and no value is taken for a flag', async () => {
  const { call } = await connect(repository({ ...library(1), ...BENCHMARKS }).dir);
  const said = async (input) => {
    const { isError, content } = await call('compare', input);
    return isError && content[0].text;
  };
  expect(await said({ base: '--list' })).toContain('--list is not a commit');
  expect(await said({ head: 'HEAD' })).toContain('Give a base');
  expect(await said({ filter: ['work'] })).toContain('filter');
  expect(await said({ snippet: { language: 'javascript', code: 'bench(' } })).toContain("doesn't compile");
});

test.each(['is cancelled', 'loses its client'])('a call that %s leaves nothing running', async (how) => {
  const file = join(scratch(), 'pids');
  const { client, call, jobs } = await connect(repository(library(1)).dir);
  const cancel = new AbortController();
  const ending = call('compare', { command: `echo $$ >> ${file}; exec sleep 150` }, { signal: cancel.signal }).catch(
    () => 'ended',
  );
  await vi.waitUntil(() => existsSync(file) && readFileSync(file, 'utf8').endsWith('\n'), PATIENT);
  await (how === 'is cancelled' ? cancel.abort() : client.close());
  expect(await ending).toBe('ended');
  await expect.poll(jobs, { timeout: 30_000 }).toEqual([]);
  const isAlive = (pid) => existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  expect(readFileSync(file, 'utf8').trim().split('\n').filter(isAlive)).toEqual([]);
});
