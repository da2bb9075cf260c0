// Scripts for benchmark.js and tinybench. The real libraries say what the stand-ins must do.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { discoverBenchmarks } from '@perfbot/config';
import { expect, test } from 'vitest';
import { prepareBody } from '../../packages/harnesses/src/javascript/runner/files/scripts/benchmark-js/bodies.js';
import { cleanEnv, compile, launch } from './file-scene.js';
import { repository, runOnce, scratch, writeFiles } from './scene.js';

/** Notes each text once, in a file, since a script's output is hidden once it has been given results. */
const NOTE = `const { appendFileSync } = require('node:fs');
const seen = new Set();
globalThis.note = (text) => { if (!seen.has(text)) appendFileSync('notes.txt', text + '\\n'); seen.add(text); };`;

async function scene(files, paths = Object.keys(files).slice(0, 1)) {
  const dir = realpathSync(writeFiles(scratch(), { ...files, 'note.cjs': NOTE }));
  const compiled = await compile(dir, paths);
  function takeNotes() {
    const path = join(dir, 'notes.txt');
    const notes = existsSync(path) ? readFileSync(path, 'utf8').trim().split('\n') : [];
    rmSync(path, { force: true });
    return notes;
  }
  return {
    dir,
    run: async (name = null, path = paths[0]) => ({ ...(await launch(dir, compiled[path], name)), notes: takeNotes() }),
    runWithReal(library) {
      mkdirSync(join(dir, 'node_modules'));
      const real = fileURLToPath(new URL(`../../node_modules/${library}`, import.meta.url));
      symlinkSync(real, join(dir, 'node_modules', library));
      execFileSync(process.execPath, [paths[0]], { cwd: dir, env: cleanEnv });
      return takeNotes();
    },
  };
}

/** Listing must go through the same events, and each benchmark must see what it sees under the real library. */
async function expectSameAsReal(library, files, names) {
  const { run, runWithReal } = await scene(files);
  const listed = await run();
  expect(listed).toMatchObject({ names, warnings: [] });
  const seen = [];
  for (const name of names) {
    const { failure, notes } = await run(name);
    expect(failure).toBeUndefined();
    expect(notes).not.toContain('event: end');
    seen.push(...notes.filter((note) => !note.startsWith('event')));
  }
  const real = runWithReal(library);
  expect(listed.notes).toEqual(real.filter((note) => note.startsWith('event')));
  expect(new Set(seen)).toEqual(new Set(real.filter((note) => !note.startsWith('event'))));
}

test('a benchmark.js script does what it does with the real library', async () => {
  const script = `require('./note.cjs');
    const Benchmark = require('benchmark');
    Object.assign(Benchmark.options, { maxTime: 0, minSamples: 1, minTime: 1e-5, delay: 0 });
    let size;
    for (size of [1, 2]) Benchmark.Suite().add('\\x1b[31m size \\x1b[39m  ', () => note('size ' + size)).run();
    size = 'closed';
    new Benchmark('bare', function () { note('this is ' + this.name); }, { onStart() { size = 3; } }).run();

    function Table(name) { Benchmark.Suite.call(this, name); }
    require('node:util').inherits(Table, Benchmark.Suite);
    const later = new Table('later').add('deferred', {
      defer: true,
      fn: (deferred) => setImmediate(() => { note('deferred ' + size); deferred.resolve(); }),
    });
    later.on('complete', () => { note('event: end'); process.exit(0); });

    const suite = new Benchmark.Suite('first', { onAdd: ({ target }) => note('event: add ' + target.name) })
      .add({ name: 'text', setup: 'var word = "hi"', fn: 'note("text " + word)', teardown: 'note("bye " + word)' })
      .add('shared', function () { note('shared ' + list.length); }, { setup() { var list = [1, 2]; } })
      .add('counted', function () { note('left ' + (pool.pop() === 0)); }, { setup() { var pool = Array(this.count).fill(0); } })
      .on('start cycle', ({ type, target }) => note('event: ' + type + ' ' + /^\\w+ x [\\d,.]+ ops/.test(target) + target.name))
      .on('complete', function () {
        note('event: fastest ' + (this.filter('fastest').map('name').length > 0) + this.length + (this[0].stats.mean > 0));
        size = 4;
        later.run();
      });
    if (require.main === module) suite.run({ async: true });
    note('event: goes on');`;
  const names = ['size', 'size [2]', 'bare', 'first > text', 'first > shared', 'first > counted', 'later > deferred'];
  await expectSameAsReal('benchmark', { 'bench.js': script }, names);
});

test('a tinybench script does what it does with the real library', async () => {
  const script = `import './note.cjs';
    import { Bench } from 'tinybench';
    const brief = { time: 0, iterations: 2, warmup: false };
    let state = 'open';
    const first = new Bench({ ...brief, name: 'first', setup: ({ name }, mode) => note(mode + ' ' + name), teardown: () => note('down') });
    first.addEventListener('cycle', ({ task }) => note('event: ' + task.name + (task.result.throughput.mean > 0)));
    let list;
    first.add('hooks', async function () { note(this.name + ' ' + list.push(state)); }, {
      beforeAll: () => note('beforeAll'),
      beforeEach: async () => { list = await []; },
      afterEach: () => note('afterEach ' + list),
      afterAll: () => note('afterAll'),
    });
    first.add('removed', async () => note('removed')).remove('removed');
    try { await first.run(); } finally { state = 'closed'; }
    note('event: ' + first.table()[0]['Task name'] + first.results.length);
    await new Promise((wake) => setTimeout(wake, 5));
    new Bench(brief).add('second', () => note('second ' + state)).runSync();
    note('event: end');`;
  await expectSameAsReal('tinybench', { 'bench.mjs': script }, ['first > hooks', 'second']);
});

test('a script that waits for a run does not clean up before its benchmark', async () => {
  const { run } = await scene({
    'bench.js': `let state = 'open';
      const suite = require('benchmark').Suite().add('a', () => console.log(state));
      new Promise((done) => suite.on('complete', done).run()).finally(() => { state = 'closed'; });`,
  });
  expect((await run('a')).printed).toEqual(['open', 'open']);
});

test('a script that goes on past its benchmark never has other data measured', async () => {
  const loop = (statement) => `let data; const box = {};
    const suite = (fn = () => console.log(data)) => require('benchmark').Suite().add('size ' + data, fn);
    for (data of [1, 2]) { box.data = data; ${statement} }`;
  const files = {
    'bound.js': loop("suite().on('complete', console.log.bind(null)).run();"),
    'logged.js': loop(`try { suite().run(); } catch (error) { console.error(\`No: \${error.message}\`); }`),
    'silent.js': loop('try { suite(() => box.data).run(); } catch {}'),
    'unawaited.js': loop("new Promise((done) => suite().on('complete', done).run());"),
  };
  const { run } = await scene(files, Object.keys(files));
  const [bound, logged, silent, unawaited] = await Promise.all(Object.keys(files).map((path) => run('size 1', path)));
  for (const { failure, printed } of [bound, logged]) expect(failure ?? printed).toEqual(['1', '1']);
  expect(silent.failure).toContain('catches the exception that holds it');
  expect(unawaited.failure).toContain('changes data');
});

test('a body is never swapped for one that does less', async () => {
  const calls = [];
  const parse = () => {
    throw new SyntaxError('Broken');
  };
  const lost = () => missing;
  for (const setup of [() => calls.push('set-up'), 'var unused', () => {}]) {
    await expect(prepareBody({ fn: () => parse(), setup })).rejects.toThrow('Broken');
    await expect(prepareBody({ fn: parse.bind(null), setup })).rejects.toThrow('Broken');
    await expect(prepareBody({ fn: () => lost(), setup })).rejects.toThrow('missing is not defined');
  }
  calls.length = 0;
  await prepareBody({ fn: '1', setup: () => calls.push('set-up') });
  expect(calls).toEqual(['set-up']);
});

test('what a script does with made-up results harms nothing', async () => {
  const { dir, run } = await scene({
    'bench.js': `require('./note.cjs');
      const { writeFileSync, readFileSync, promises } = require('node:fs');
      const { Suite } = require('benchmark');
      require('node:net').createServer().listen(0, '127.0.0.1');
      const first = new Suite().add('a', () => {}).on('cycle', ({ target }) => target.unknown.field).run();
      console.log(String(first[0]));
      writeFileSync('README.md', String(first[0]));
      promises.appendFile('README.md', 'more');
      process.on('exit', () => writeFileSync('README.md', 'last'));
      writeFileSync('input.tmp', 'made');
      new Suite().add('b', () => console.log(readFileSync('input.tmp', 'utf8'))).run();`,
    'README.md': 'Ours',
  });
  expect(await run()).toMatchObject({
    names: ['a', 'b'],
    printed: [''],
    warnings: [expect.stringMatching(/^bench\.js fails after a run.*reading 'field'/)],
  });
  expect((await run('b')).printed).toEqual(['made', 'made']);
  expect(readFileSync(join(dir, 'README.md'), 'utf8')).toBe('Ours');
});

test('the library is reached through helpers, packages, computed names and workers', async () => {
  const files = {
    'bench/loader.js': `require('../note.cjs');
      const suite = require('./suite');
      for (const name of require('node:fs').readdirSync(__dirname + '/cases')) require('./cases/' + name);
      const fs = require('node:fs');
      const names = fs.readdirSync(__dirname + '/..', { recursive: true });
      fs.readdir(__dirname, { withFileTypes: true }, async (_, entries) => {
        for await (const entry of await fs.promises.opendir(__dirname)) entries.push(entry);
        names.push(...entries.map(({ name }) => name), ...(await fs.promises.readdir(__dirname)));
        require('node:assert').doesNotMatch(names.join(), /perfbot/);
        suite.run();
      });`,
    'bench/typed.ts': `import '../note.cjs';
      import { Bench } from 'tinybench';
      const bench: Bench = new Bench();
      for (const name of ['typed-case']) bench.add(name, (await import(\`./more/\${name}\`)).default);
      await bench.run();`,
    'bench/threads.js': `const { Worker } = require('node:worker_threads');
      (async () => {
        for (const workerData of ['throws', 'x', 'rejects', 'exits', 'idle', 'y'])
          await new Promise((done) => new Worker(__dirname + '/thread.js', { workerData }).on('error', () => {}).on('exit', done));
      })();`,
    'bench/exported.js': "module.exports = new (require('benchmark').Suite)('exported').add('a', () => {});",
    'bench/endless.js': `const suite = require('benchmark').Suite().add('a', () => {});
      suite.on('complete', () => suite.run({ async: true })).run();`,
    'bench/suite.js': "module.exports = require('benny').suite();",
    'node_modules/benny/index.js': "exports.suite = () => new (require('benchmark').Suite)();",
    'bench/cases/one.js': "require('../suite').add('one', () => note('one'));",
    'bench/more/typed-case.ts': "import { word } from '../../src/word';\nexport default (): void => note(word);",
    'bench/more/README.md': 'Not code',
    'src/word.ts': "export const word: string = 'typed';",
    'bench/thread.js': `require('../note.cjs');
      const { workerData, parentPort } = require('node:worker_threads');
      if (workerData === 'throws') throw Error('At once');
      if (workerData === 'rejects') return Promise.reject(Error('Later'));
      if (workerData === 'exits') process.exit(3);
      if (workerData === 'idle') return;
      const bench = new (require('tinybench').Bench)().add(workerData, () => note(workerData));
      bench.run().then(() => parentPort.postMessage(bench.tasks[0].result.latency.mean));`,
  };
  const paths = Object.keys(files).slice(0, 5);
  const { run } = await scene(files, paths);
  const listed = [];
  for (const path of paths) listed.push(await run(null, path));
  expect(listed.map(({ names, failure }) => failure ?? names)).toEqual([
    ['one'],
    ['typed-case'],
    ['x', 'y'],
    ['exported > a'],
    ['a'],
  ]);
  expect(listed[2].faults.join()).toMatch(/At once.*Later.*status 3/s);
  expect((await run('one', paths[0])).notes).toEqual(['one']);
  expect((await run('typed-case', paths[1])).notes).toEqual(['typed']);
  expect((await run('y', paths[2])).notes).toEqual(['y']);
});

test('discovered scripts get verdicts, without their hooks, and one that no side can load is only named', async () => {
  const files = {
    'index.js': 'module.exports = 1;',
    'bench/tiny.js': `const { Bench } = require('tinybench');
      const side = require('..');
      const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
      new Bench()
        .add('hooks', () => sleep(process.env.MS), { afterEach: () => sleep(side === 1 ? 0 : 20) })
        .add('overridden', () => ({ overriddenDuration: side * 2 }))
        .run();`,
    'bench/cut.js': `const add = (name) => new (require('tinybench').Bench)().add(name, () => ({ overriddenDuration: 1 })).runSync();
      add('first');
      if (require('..') > 1) throw Error('In the head');
      add('second');`,
    'bench/caught.js': `(async () => {
        if (require('..') > 1) throw Error('Only logged');
        require('benchmark').Suite().add('a', () => {}).run();
      })().catch(console.error);`,
    'bench/old.js': `(async () => {
        if (require('..') === 1) throw Error('In the base');
        new (require('tinybench').Bench)().add('a', () => ({ overriddenDuration: 1 })).runSync();
      })().catch(console.error);`,
    'bench/needy.js': "require('benchmark');\nrequire('not-installed');",
    'bench/broken.js':
      "require('benchmark').Suite().add('a', () => {});\nif (require('..') > 1) throw Error('Too big');",
  };
  const read = async (path) => files[path];
  const { config } = await discoverBenchmarks(null, { paths: Object.keys(files), read });
  const suite = { name: 'javascript', params: {}, sourceCommit: null };
  const request = {
    snippet: null,
    config,
    suite,
    env: { MS: '2' },
    filters: ['a', 'second', 'bench/tiny*'],
  };
  const { rows, warnings, failures } = await runOnce(repository(files, { 'index.js': 'module.exports = 3;' }), '', {
    request,
  });
  expect(failures).toEqual([]);
  const causes = {
    'bench/broken.js': 'Too big',
    'bench/caught.js > a': 'Only logged',
    'bench/cut.js > second': 'In the head',
    'bench/old.js > a': 'In the base',
  };
  const sound = ['bench/tiny.js > hooks', 'bench/tiny.js > overridden'];
  expect(Object.keys(rows).sort()).toEqual([...Object.keys(causes), ...sound].sort());
  for (const [name, cause] of Object.entries(causes))
    expect(rows[name]).toMatchObject({ verdict: 'failed', failure: { excerpt: expect.stringContaining(cause) } });
  expect(rows['bench/tiny.js > hooks'].base).toBeGreaterThan(1e6);
  expect(rows['bench/tiny.js > hooks'].head).toBeLessThan(15e6);
  expect(rows['bench/tiny.js > overridden'].ratio).toBeCloseTo(3, 2);
  expect(warnings).toContainEqual(
    expect.stringMatching(/^bench\/needy\.js was left out.*Cannot find module 'not-installed'/),
  );
});
