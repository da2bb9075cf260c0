// Services through the whole pipeline.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIST, repository, scratch } from '../pipeline/scene.js';
import { expectPlanted, perfPath } from '../profiles/scene.js';
import { suitesIn } from '../suites/scene.js';
import { findProgram, hasEngine } from '../support/services.js';
import { SERVER, START } from './scene.js';

const sides = (files) => repository({ ...files, 'side.txt': '1' }, { 'side.txt': '4' });
const PROFILE = { request: { profile: { events: [] } } };

test('requests are listed, and chosen by their own names or by the service', async () => {
  const run = await suitesIn('process');
  const service = { start: 'false', requests: { list: '/', create: 'POST /' } };
  const suite = { build: 'true', benchmarks: ['api', 'admin'].map((name) => ({ name, service })) };
  const subject = repository({ a: '1' });
  const list = (...filters) => run(subject, suite, { ...LIST, request: { filters } });
  expect((await list('admin', 'api/list')).planned).toEqual(['api/list', 'admin/list', 'admin/create']);
  expect((await list('nothing')).failures[0].excerpt).toBe('api/list\napi/create\nadmin/list\nadmin/create');
});

test.skipIf(!hasEngine)(
  'in containers both sides have the same fixed port, and a crash ends only its own row',
  async () => {
    const service = {
      start: `WORKERS=$WANTED ${START}`,
      port: 8080,
      requests: { crash: '/crash', work: '/work', total: '/total' },
    };
    const { rows, zip } = await (await suitesIn('docker'))(sides(SERVER), {
      build: 'true',
      benchmarks: [{ name: 'api', service, env: { WANTED: 1 }, rounds: 4 }],
    });
    expect(rows['api/crash time'].failure.message).toBe('The server exited with status 3.');
    expect(rows['api/work cpu'].ratio).toBeGreaterThan(1.7);
    expect(rows['api/total time'].outputsDiffer).toBe(true);
    expect(Object.keys(zip)).toContainEqual(expect.stringMatching(/^rounds\/api.work\/p99\.csv$/));
  },
);

test("a Node server's profile names the function that grew", async () => {
  const loop = (name, count) =>
    `function ${name}(h) { for (let i = 0; i < ${count}; i++) h = (Math.imul(h, 31) + i) | 0; return h; }`;
  const server = `const side = Number(require('fs').readFileSync('side.txt'));
    ${loop('steady', 1e6)} ${loop('planted', '(side - 1) * 2e6')}
    require('http').createServer((_, answer) => answer.end(String(steady(1) + planted(1)))).listen(process.env.PORT, '127.0.0.1');`;
  const benchmarks = [{ name: 'api', service: { start: 'node server.js', requests: { mix: '/' } }, rounds: 2 }];
  const { comparisons, zip, rows } = await (await suitesIn('process'))(
    sides({ 'server.js': server }),
    { build: 'true', benchmarks },
    PROFILE,
  );
  const [profile] = comparisons[0].profiles;
  expect(profile).toMatchObject({ name: 'api/mix', profiler: 'v8' });
  expect(profile.functions[0].file).toBe('server.js');
  expectPlanted(profile, zip, 'planted', rows['api/mix cpu']);
});

test.skipIf(!perfPath || !findProgram('gcc'))("a native server's does too, by perf", async () => {
  const path = join(scratch(), 'server');
  execFileSync('gcc', ['-O2', '-o', path, new URL('server.c', import.meta.url).pathname]);
  const benchmarks = [
    { name: 'api', service: { start: './server $PORT $(cat side.txt)', requests: { mix: '/' } }, rounds: 3 },
  ];
  const suite = { build: 'chmod +x server', benchmarks };
  const { comparisons, zip, rows } = await (await suitesIn('process'))(
    sides({ server: readFileSync(path) }),
    suite,
    PROFILE,
  );
  const [profile] = comparisons[0].profiles;
  expect(profile.profiler).toBe('perf');
  expectPlanted(profile, zip, 'planted', rows['api/mix cpu']);
});
