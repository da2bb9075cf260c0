import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import Docker from 'dockerode';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { engine, hasEngine } from '../support/services.js';
import { pipelineIn, repository, scratch } from './scene.js';

const TINY = { 'index.js': '' };

async function containersOf({ dataDir }) {
  const all = await new Docker({ socketPath: engine.socket, host: undefined }).listContainers({ all: true });
  return all.filter(({ Mounts }) => Mounts.some(({ Source }) => Source.startsWith(dataDir)));
}

/** Runs `expression` while measuring, and returns what it gave. */
async function observe(run, expression, job) {
  const code = `const fs = require('fs');
    const fails = (work) => { try { work(); return 'allowed'; } catch (error) { return error.code; } };
    bench('probe', () => 1, { setup: async () => console.log('SAW', JSON.stringify(await (${expression}))) });`;
  const outcome = await run(repository(TINY), code, job);
  return { ...outcome, saw: JSON.parse(/SAW (.*)/.exec(outcome.log)[1]) };
}

describe.for(['process', 'docker'])('the %s sandbox', (kind) => {
  const it = test.skipIf(kind === 'docker' && !hasEngine);

  it("pins the benchmark, and gives it the comment's variables but none of the worker's", async () => {
    const hostEnv = { ...process.env, PERFBOT_WORKER_TOKEN: 'hidden', NUGET_API_KEY: 'hidden' };
    const { run } = await pipelineIn(kind, { hostEnv });
    const { saw, machine } = await observe(
      run,
      "{ env: process.env, cores: /Cpus_allowed_list:\\s*(.*)/.exec(fs.readFileSync('/proc/self/status'))[1] }",
      { request: { env: { GREETING: '$(false) "a b"' } } },
    );
    expect(saw.env.GREETING).toBe('$(false) "a b"');
    expect(JSON.stringify(saw.env)).not.toContain('hidden');
    expect(saw.cores).toBe([...new Set([machine.pinnedCores[0], machine.pinnedCores.at(-1)])].join('-'));
    expect(machine.sandbox).toBe(kind);
  });

  it('stops an endless loop when the job is cancelled, and leaves nothing', async () => {
    const { run, settings } = await pipelineIn(kind);
    const cancel = new AbortController();
    let pid: number;
    const onLog = (line) => {
      if (!line.includes('looping')) return;
      pid = Number(/looping (\d+)/.exec(line)[1]);
      cancel.abort(new Error('Cancelled'));
    };
    const code = "bench('endless', () => { console.log('looping', process.pid); for (;;); });";
    await expect(run(repository(TINY), code, { signal: cancel.signal, onLog })).rejects.toThrow('Cancelled');
    expect(readdirSync(join(settings.dataDir, 'jobs'))).toEqual([]);
    if (kind === 'docker') expect(await containersOf(settings)).toEqual([]);
    else await vi.waitFor(() => expect(isRunning(pid)).toBe(false), 10_000);
  });

  it('takes a cancelled build for no fault of the machine', async () => {
    const { run } = await pipelineIn(kind);
    const cancel = new AbortController();
    let log = '';
    const onLog = (line) => {
      log += line;
      if (line.endsWith('] waiting\n')) cancel.abort(new Error('Cancelled'));
    };
    const job = { request: { config: 'build: echo waiting; sleep 600' }, signal: cancel.signal, onLog };
    await expect(run(repository({ a: '' }), '', job)).rejects.toThrow('Cancelled');
    expect(log).not.toContain('tried again');
  });

  it('outlasts endless output', async () => {
    const { run } = await pipelineIn(kind, { limits: { callSeconds: 2 } });
    const code =
      "bench('flood', () => { for (;;) require('fs').writeSync(1, 'x'.repeat(1000) + '\\n'); }); bench('next', () => 1);";
    const { rows, log } = await run(repository(TINY), code);
    expect([rows.flood.failure.cause, rows.next.verdict]).toEqual(['time', 'added']);
    expect(log.length).toBeLessThan(50_000);
  });
});

function isRunning(pid) {
  return existsSync(`/proc/${pid}`) && !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
}

test("a benchmark's leftover process ends with its launch", async () => {
  const { saw: pid } = await observe(
    (await pipelineIn('process')).run,
    "require('child_process').spawn('sleep', ['600']).pid",
  );
  await vi.waitFor(() => expect(isRunning(pid)).toBe(false), 10_000);
});

describe.skipIf(!hasEngine)('a container', () => {
  test('measures without root, a network or the right to change the harness', async () => {
    const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const { run, settings } = await pipelineIn('docker', { buildNetwork: 'host' });
    const { saw } = await observe(
      run,
      `{ uid: process.getuid(),
         capabilities: /CapEff:\\s*(.*)/.exec(fs.readFileSync('/proc/self/status'))[1],
         writes: ['/perfbot/x', '/etc/x', '/tmp/x', 'x'].map((path) => fails(() => fs.writeFileSync(path, ''))),
         connection: await new Promise((done) =>
           require('net').connect(${server.address().port}, '127.0.0.1').on('connect', () => done('open')).on('error', (error) => done(error.code))) }`,
    );
    expect(saw.uid).not.toBe(0);
    expect(saw).toMatchObject({
      capabilities: '0000000000000000',
      writes: ['EROFS', 'EROFS', 'allowed', 'allowed'],
      connection: 'ECONNREFUSED',
    });
    expect(await containersOf(settings)).toEqual([]);
  });

  test('holds a benchmark to its limits on memory and processes, and then runs the next', async () => {
    const { run } = await pipelineIn('docker', { limits: { memoryBytes: 512 * 1024 ** 2, processes: 64 } });
    const { rows } = await run(
      repository(TINY),
      `const kept = [];
       bench('hoards', () => { for (;;) kept.push(Buffer.alloc(1 << 24, 1)); });
       bench('forks', () => { for (let i = 0; i < 200; i++) require('child_process').spawn('sleep', ['600']); });
       bench('exits', () => process.exit(1));
       bench('next', () => 1);`,
    );
    expect(rows.hoards.failure).toMatchObject({ cause: 'memory', message: expect.stringContaining('512 MiB') });
    expect(rows.forks.failure.excerpt).toContain('EAGAIN');
    expect(rows.exits.failure.cause).toBe('error');
    expect(rows.next.verdict).toBe('added');
  });

  test('an engine that is not there is named', async () => {
    const socket = join(scratch(), 'docker.sock');
    await expect(pipelineIn('docker', { sandbox: { kind: 'docker', socket } })).rejects.toThrow(
      `No container engine answers at ${socket}`,
    );
  });

  test('an image that cannot be pulled is named', async () => {
    // The registry is a port on the loopback address that this test holds, and that hangs up on everyone.
    const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const image = `127.0.0.1:${server.address().port}/missing`;
    const { failures } = await (await pipelineIn('docker')).run(repository(TINY), '', { image });
    expect(failures).toEqual([
      expect.objectContaining({ step: 'prepare', message: expect.stringContaining(`The image ${image} is not`) }),
    ]);
  });
});

test('a plain process ends when the program that started it is killed', async () => {
  const dir = scratch();
  const script = `
    const { createProcessBackend } = await import('@perfbot/sandbox');
    const box = await createProcessBackend(process.env).open({ network: 'none', folders: { work: process.argv[1], scratch: process.argv[1] } });
    await box.spawn(['sh', '-c', 'echo $$ >&4; exec sleep 100'], { env: {}, onOutput() {}, onChannel: (bytes) => process.stdout.write(bytes) });`;
  const driver = spawn(process.execPath, ['--input-type=module', '-e', script, dir]);
  const [pid] = await once(driver.stdout, 'data');
  const isRunning = () =>
    /^[RSD]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid).trim()], { encoding: 'utf8' }).stdout);
  expect(isRunning()).toBe(true);
  driver.kill('SIGKILL');
  await vi.waitFor(() => expect(isRunning()).toBe(false), { timeout: 20_000 });
});
