// Plain processes on the system that runs this.
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isUnix } from '../../../../test/support/system.js';
import { Deadline } from '../deadline.js';
import { plainImage } from '../job-sandbox.js';
import { JobSandboxes } from '../job-sandboxes.js';
import { createProcessBackend } from '../process-backend.js';
import { capture, variableIn } from './commands.js';
import { filesOf } from './files-of.js';
import { executable, relativeTo } from './paths.js';
import { treeByPs } from './posix/process-tree.js';
import { removeTree } from './trees.js';

async function open(files = {}) {
  const dir = realpathSync.native(mkdtempSync(join(tmpdir(), 'perfbot Zoë ')));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, 'work', path)), { recursive: true });
    writeFileSync(join(dir, 'work', path), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
  const limits = { outputBytes: 1e6, buildSeconds: 600, callSeconds: 600 };
  const rules = {
    limits,
    deadline: new Deadline(600, Date.now(), new AbortController().signal),
    signs: { outOfMemory: [], noise: [] },
  };
  const sandboxes = new JobSandboxes(createProcessBackend(process.env), { folder: dir, hash: '' }, dir, rules);
  onTestFinished(() => sandboxes.closeAll().then(() => removeTree(dir)));
  const sandbox = await sandboxes.open({
    dir,
    environment: { ...plainImage(''), env: { PINNED: 'a b' } },
    log: () => {},
  });
  return { sandbox, step: sandbox.forStep({ subject: 'It' }), work: join(dir, 'work') };
}

const node = (code, ...args) => ({ command: ['node', '-e', code, '--', ...args], env: {} });

test('a program gets its words as they are, and its output and status are told', async () => {
  const { step } = await open();
  const words = ['', 'a "b" \\', '%PATH% $HOME ^&', 'Zoë\n'];
  const code = "process.stdout.write(JSON.stringify(process.argv.slice(1)) + '\\r\\n'); process.exitCode = 3";
  expect(await capture(step, node(code, ...words))).toEqual({ output: `${JSON.stringify(words)}\n`, status: 3 });
  expect(await capture(step, { command: ['perfbot-no-such-program'], env: {} })).toEqual({ output: '', status: 127 });
});

test("a failure is told without the side's folder", async () => {
  const { step } = await open({ 'lib/a.mjs': 'throw new Error(JSON.stringify(import.meta.filename))' });
  const { excerpt } = await step.run({ command: ['node', 'lib/a.mjs'], env: {} }).catch((error) => error);
  expect(excerpt).toMatch(/Error: "lib(\/|\\\\)a\.mjs"/);
  expect(relativeTo(step.folders.work, `at ${join(step.folders.work, 'b.js')}:1`)).toBe('at b.js:1');
});

test("ending a program ends a grandchild that has left its group, and frees that one's port", async () => {
  const { sandbox } = await open({
    'server.js': `const server = require('net').createServer().listen(0, '127.0.0.1', () => console.log(server.address().port));
      setTimeout(process.exit, 60_000);`,
  });
  const { command } = node(
    "child_process.spawn(process.execPath, ['server.js'], { detached: true, stdio: 'inherit' })",
  );
  const port = await new Promise((resolve) => sandbox.spawn(command, { env: {}, onOutput: resolve, onChannel() {} }));
  const socket = connect(Number(port), '127.0.0.1').on('error', () => {});
  await once(socket, 'connect');
  const closed = new Promise((resolve) => socket.resume().on('close', resolve));
  await sandbox.close();
  await closed;
});

test.runIf(isUnix)('ps tells of a tree, where there is no /proc', async () => {
  const tree = await treeByPs(process.ppid);
  expect(tree[0]).toBe(process.ppid);
  expect(tree).toContain(process.pid);
  expect(await treeByPs(process.pid)).not.toContain(process.ppid);
});

// A container's files are reached through a shell, with GNU's tools.
describe.each(['host', ...(process.platform === 'linux' ? ['shell'] : [])])('files, by the %s', (way) => {
  async function openFiles(tree) {
    const { step, work } = await open(tree);
    const sandbox = way === 'host' ? step : { ...step, hostVariables: undefined };
    return { sandbox, files: filesOf(sandbox), work, inWork: (path) => `${step.folders.work}/${path}` };
  }

  test('are found and searched', async () => {
    const { sandbox, files } = await openFiles({
      'b c/B.csproj': 'one\r\n<Id>B</Id>\r\n',
      'a.fsproj': '<Id>A</Id>',
      'a.txtproj': '<Id>No</Id>',
      '.git/c.csproj': '<Id>No</Id>',
      'x/obj/d.csproj': 'hidden',
      [executable('out/1/run')]: '#!/bin/sh',
    });
    const choice = { names: ['*.[cf]sproj'], skipped: ['.?*', 'obj'] };
    expect(await files.find(choice)).toEqual(['a.fsproj', 'b c/B.csproj']);
    expect(await files.find({ under: 'x', names: ['*'] })).toEqual(['obj/d.csproj']);
    expect((await files.search(choice, /^<Id>[^<]+/)).sort((a, b) => (a.path < b.path ? -1 : 1))).toEqual([
      { path: 'a.fsproj', line: '<Id>A</Id>' },
      { path: 'b c/B.csproj', line: '<Id>B</Id>' },
    ]);
    expect([await files.contain(choice, /hidden/), await files.contain({ names: ['*'] }, /hidden/)]).toEqual([
      false,
      true,
    ]);
    expect([await files.executables('out/*/run'), await files.executables('out/*')]).toEqual([
      [executable('out/1/run')],
      [],
    ]);
    expect([await variableIn(sandbox, 'PINNED'), await variableIn(sandbox, 'UNSET')]).toEqual(['a b', '']);
  });

  test('are copied, merged and linked', async () => {
    const { files, work, inWork } = await openFiles({
      'a/x': 'a',
      'a/y': 'a',
      'p/data/z': 'p',
      'p/a.cs': '',
      'p/out/x': 'old',
    });
    await files.makeFolder('b', inWork('a'));
    await files.write('b/x', 'b $x');
    await files.move(inWork('b'), inWork('p/out/app'));
    await files.write('a/new', 'a');
    await files.moveMissing(inWork('a'), inWork('p/out/app'));
    await files.linkMissing(inWork('p'), inWork('p/out/app'), ['*.cs']);
    await files.keepOnly('p');
    expect(readdirSync(work)).toEqual(['p']);
    expect(readdirSync(join(work, 'p/out/app')).sort()).toEqual(['data', 'new', 'x', 'y']);
    expect(readFileSync(join(work, 'p/out/app/data/z'), 'utf8')).toBe('p');
    expect([await files.take('p/out/app/x'), await files.read('p/out/app/x'), await files.read('p')]).toEqual([
      'b $x',
      '',
      '',
    ]);
    await files.makeFolder('p/out');
    expect([existsSync(join(work, 'p/out/x')), existsSync(join(work, 'p/data/z'))]).toEqual([false, true]);
    await expect(files.write('p/a.cs/b', '')).rejects.toMatchObject({ reason: 'error' });
  });
});
