import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasEngine } from '../support/services.js';
import { tarball } from './registry.js';
import { git, LIST, labelsOf, pipelineIn, repository, runOnce, scratch } from './scene.js';

const published = (name) =>
  tarball({ 'package.json': { name, version: '1.0.0' }, 'index.js': 'exports.from = "registry";' });
const writeDist = (expression) =>
  `const fs = require('fs'); fs.mkdirSync('dist'); fs.writeFileSync('dist/index.js', 'exports.from = ' + JSON.stringify(${expression}));`;
const named = (name) => `const { from } = require('${name}'); bench(from, () => from.split(''));`;
const TINY = { 'index.js': 'exports.from = "tiny";' };

const COPY = 'cp src.js dist.js';
/** A package whose checked-in build is behind its source. */
const stale = (scripts, folder = '') => ({
  [`${folder}package.json`]: { name: 'sample', version: '1.0.0', main: 'dist.js', scripts },
  [`${folder}src.js`]: 'exports.from = "fresh";',
  [`${folder}dist.js`]: 'exports.from = "stale";',
});

describe.skipIf(!hasEngine)(
  'with no configuration, a workspace builds in order, and makes what it would publish',
  () => {
    const workspace = (range) => ({
      'packages/app/package.json': {
        name: '@sample/app',
        version: '1.0.0',
        main: 'dist/index.js',
        scripts: { build: 'node build.js' },
        dependencies: { '@sample/core': range },
      },
      'packages/app/build.js': writeDist(
        "require('@sample/core').from + ' ' + process.env.npm_config_user_agent.split('/')[0]",
      ),
      'packages/core/package.json': {
        name: '@sample/core',
        version: '1.0.0',
        main: 'dist/index.js',
        scripts: { build: 'node build.js' },
      },
      'packages/core/build.js': writeDist("'built by'"),
    });
    const root = { private: true, scripts: { prepublishOnly: 'echo "Not here" && exit 1' } };
    const listed = { 'package.json': { ...root, workspaces: ['packages/*'] } };

    test.each([
      ['npm', { ...workspace('*'), ...listed }],
      ['yarn', { ...workspace('*'), ...listed, 'yarn.lock': '' }],
      [
        'pnpm',
        { ...workspace('workspace:*'), 'package.json': root, 'pnpm-workspace.yaml': "packages: ['./packages/*']" },
      ],
    ])("with %s, though the root's own scripts would fail", async (manager, files) => {
      const scripts = {
        test: 'exit 3',
        prepublish: `${manager} test`,
        make: COPY,
        prepack: `${manager} test && ${manager} run make`,
      };
      const { planned, failures, warnings } = await (await pipelineIn('docker')).run(
        repository({ ...files, ...stale(scripts, 'packages/lib/') }),
        "for (const { from } of [require('@sample/app'), require('sample')]) bench(from, () => {});",
        LIST,
      );
      expect([failures, warnings]).toEqual([[], []]);
      expect(planned).toEqual([`built by ${manager}`, 'fresh']);
    });
  },
);

test("a package's own name leads to its build, though a published copy is installed and the lock file is stale", async () => {
  const files = {
    'package.json': {
      name: 'sample',
      main: 'dist/index.js',
      scripts: { build: 'node build.js' },
      devDependencies: { sample: 'file:sample.tgz' },
    },
    'package-lock.json': { lockfileVersion: 3, packages: {} },
    'sample.tgz': published('sample'),
    'build.js': writeDist("'built with the ' + require('sample').from"),
  };
  const { rows, warnings } = await runOnce(repository(files), named('sample'));
  expect(Object.keys(rows)).toEqual(['built with the registry']);
  expect(warnings).toEqual([]);
});

test.each([
  ['2.0.1', 'own', []],
  [
    '1.9.0',
    'registry',
    [expect.stringContaining('published copy of sample'), expect.stringContaining('loaded nothing')],
  ],
])("with a dependency's private copy at %s of a package at 2.1.0, the %s code runs", async (version, from, said) => {
  const files = {
    'package.json': { name: 'sample', version: '2.1.0' },
    'index.js': 'exports.from = "own";',
    'node_modules/plugin/index.js': "module.exports = require('sample');",
    'node_modules/plugin/node_modules/sample/package.json': { version },
    'node_modules/plugin/node_modules/sample/index.js': 'exports.from = "registry";',
  };
  const { rows, warnings } = await runOnce(repository(files), named('plugin'));
  expect([Object.keys(rows), warnings]).toEqual([[from], said]);
});

describe('what the package would publish is measured', () => {
  const measured = async (files) => {
    const { planned, failures } = await runOnce(repository(files), named('sample'), LIST);
    return [...failures, ...planned];
  };

  test.each(['prepack', 'prepublishOnly', 'prepare', 'prepublish'])('when %s makes it', async (name) => {
    expect(await measured(stale({ [name]: COPY }))).toEqual(['fresh']);
  });

  test('and nothing is tested, published, pushed or tagged, even by a program that a script starts', async () => {
    const [marks, remote] = [scratch(), scratch()];
    git(remote, 'init', '-q', '--bare');
    git(remote, 'config', 'receive.shallowUpdate', 'true');
    const scripts = {
      test: `touch ${marks}/tested`,
      build: `echo >> ${marks}/built && ${COPY}`,
      prepublishOnly: 'npm test && npm run build && sh finish.sh && npm run release',
      release: `touch ${marks}/released`,
      postpublish: `touch ${marks}/published`,
    };
    const finish = `git tag v1; git -C . push ${remote} HEAD:refs/heads/out; npm publish --dry-run; ! git describe --tags`;
    const code =
      "const { from } = require('sample'); bench(from + ' ' + require('./package.json').scripts.prepublishOnly, () => {});";
    const { planned } = await runOnce(repository({ ...stale(scripts), 'finish.sh': finish }), code, LIST);
    expect(planned).toEqual([`fresh ${scripts.prepublishOnly}`]);
    expect([readdirSync(marks), readFileSync(join(marks, 'built'), 'utf8')]).toEqual([['built'], '\n']);
    expect(git(remote, 'for-each-ref')).toBe('');
  });

  test('or the job fails, where that cannot be made', async () => {
    expect(await measured(stale({ prepack: 'cp missing.js dist.js' }))).toMatchObject([{ step: 'build' }]);
  });
});

describe('a build that the machine breaks', () => {
  const FAULTS = [
    ['is killed', 'kill -9 $$'],
    ['meets a full disk', 'cp index.js /dev/full'],
    ['passes over a full disk', 'cp index.js /dev/full || true'],
  ];
  /** The head has changed the benchmark, so a base that fell back on its own would report 1. */
  async function run(pipeline, sides, fault) {
    const config = JSON.stringify({
      suites: {
        s: { files: 'bench.txt', build: `[ -f head ] || { ${fault}; }`, benchmarks: { name: 'b', size: 'bench.txt' } },
      },
    });
    const request = { snippet: null, config, suite: { name: 's', params: {}, sourceCommit: null } };
    return pipeline.run(sides, '', { request });
  }
  const sides = () => repository({ ...TINY, 'bench.txt': '1' }, { 'bench.txt': '22', head: '' });

  test.each(FAULTS)('once, as when it %s, is tried again from a clean checkout', async (_, fault) => {
    const mark = join(scratch(), 'broken');
    const once = `[ ! -f half ]; [ -f ${mark} ] || { touch ${mark} half; ${fault}; }`;
    const { rows, failures, warnings } = await run(await pipelineIn('process'), sides(), once);
    expect([rows.b?.base, failures, warnings, existsSync(mark)]).toEqual([2, [], [], true]);
  });

  test.each([...FAULTS.map((one) => ['process', ...one]), ...(hasEngine ? [['docker', ...FAULTS[0]]] : [])])(
    'every time (%s), as when it %s, fails, and is not cached',
    async (sandbox, _, fault) => {
      const [pipeline, commits] = [await pipelineIn(sandbox), sides()];
      for (let job = 0; job < 2; job++) {
        const { rows, failures, log } = await run(pipeline, commits, `[ "$(cat bench.txt)" = 1 ] || { ${fault}; }`);
        expect([rows, failures.map(labelsOf)]).toEqual([{}, [['main']]]);
        expect(log.match(/\[main\] Building/g)).toHaveLength(2);
      }
    },
  );
});

test('a PR that does not build is quoted, and nothing is measured', async () => {
  const script =
    "for (let i = 0; i < 99; i++) console.log(i === 40 ? 'src/a.ts(3,1): error TS2304: No name.' : 'line ' + i); process.exit(2)";
  const { failures, samples, files } = await runOnce(
    repository(TINY, { 'package.json': { scripts: { build: 'node build.js' } }, 'build.js': script }),
    named('./index.js'),
  );
  expect(failures).toEqual([
    expect.objectContaining({ step: 'build', excerpt: expect.stringContaining('error TS2304') }),
  ]);
  expect(labelsOf(failures[0])).toEqual(['PR']);
  expect(samples).toEqual([]);
  expect(files['logs/PR.txt']).toContain('line 0\n');
});

test('of several commits, one that does not build costs only its own comparison', async () => {
  const commits = repository(TINY, { 'package.json': '{' }, { 'package.json': '{}' });
  const { failures, comparisons } = await runOnce(commits, named('./index.js'));
  expect(failures.map(labelsOf)).toEqual([['PR']]);
  expect(failures[0].excerpt).toContain('package.json is not valid JSON');
  expect(comparisons.map(({ results }) => results.length)).toEqual([0, 1]);
});

test('a build that hangs meets its time limit', async () => {
  const { run } = await pipelineIn('process', { limits: { buildSeconds: 2 } });
  const { failures } = await run(repository(TINY), named('./index.js'), { request: { config: 'build: sleep 600' } });
  expect(failures).toEqual([expect.objectContaining({ step: 'build', cause: 'time', excerpt: '$ sleep 600' })]);
});

test('a commit that is not there fails to fetch', async () => {
  const { failures } = await runOnce({ ...repository(TINY), commits: ['1'.repeat(40)] }, named('./index.js'));
  expect(failures).toEqual([expect.objectContaining({ step: 'fetch', excerpt: expect.stringContaining('1111111') })]);
});

test('submodules are fetched, at any depth', async () => {
  const withSubmodule = (files, { dir: inner }) => {
    const { dir } = repository(files);
    git(dir, 'submodule', 'add', inner, 'vendor/inner');
    git(dir, 'commit', '-m', 'Add a submodule');
    return { dir, commits: [git(dir, 'rev-parse', 'HEAD')] };
  };
  const passOn = { 'index.js': "module.exports = require('./vendor/inner');" };
  const { planned } = await runOnce(
    withSubmodule(passOn, withSubmodule(passOn, repository(TINY))),
    named('./index.js'),
    LIST,
  );
  expect(planned).toEqual(['tiny']);
});

test('a submodule that is out of reach is left out, unless the sides differ in it', async () => {
  const { dir } = repository({ ...TINY, '.gitmodules': '[submodule "data"]\npath = data\nurl = ./absent' });
  const commits = ['1', '1', '2'].map((digit) => {
    git(dir, 'update-index', '--add', '--cacheinfo', `160000,${digit.repeat(40)},data`);
    git(dir, 'commit', '--allow-empty', '-m', 'Change');
    return git(dir, 'rev-parse', 'HEAD');
  });
  const { planned, warnings, failures } = await runOnce({ dir, commits }, named('./index.js'), LIST);
  expect(planned).toEqual(['tiny']);
  expect(warnings).toEqual([expect.stringContaining("data can't be fetched, so its folder is empty")]);
  expect(failures).toMatchObject([{ step: 'fetch', message: expect.stringContaining('the sides differ in it') }]);
  expect(labelsOf(failures[0])).toEqual(['main', 'later']);
});

describe('the build cache', () => {
  const isBuilt = ({ log }) => log.includes('Building');
  const noBenchmarks = '// Only the build matters.';

  test('is keyed by repository, commit and recipe', async () => {
    const { run } = await pipelineIn('process');
    const { dir, commits } = repository(TINY, { README: '' });
    const first = { dir, commits: commits.slice(0, 1) };
    const jobs = [
      [first],
      [{ dir, commits: commits.slice(1) }],
      [first, { source: { id: 'another/repository', url: dir } }],
      [first, { request: { config: 'build: "true"' } }],
    ];
    for (const [sides, job] of jobs) expect(isBuilt(await run(sides, noBenchmarks, job))).toBe(true);
    for (const [sides, job] of jobs) expect(isBuilt(await run(sides, noBenchmarks, job))).toBe(false);
  });

  test("is out of a snippet's reach, and needs no fetch", async () => {
    const { run, settings } = await pipelineIn('process');
    const sides = repository(TINY);
    await run(sides, "require('fs').writeFileSync('index.js', 'exports.from = \"altered\"');");
    rmSync(join(sides.dir, '.git'), { recursive: true });
    expect((await run(sides, named('./index.js'), LIST)).planned).toEqual(['tiny']);
    expect(readdirSync(join(settings.dataDir, 'jobs'))).toEqual([]);
  });
});

test('a generator in Python that goes by hashes writes the same program for both sides', async () => {
  const sides = repository({ 'generate.py': 'print("exports.from = String(%dn)" % hash("a"))' }, { 'notes.txt': '' });
  const request = { config: 'build: python3 generate.py > index.js' };
  const { failures, rows } = await runOnce(sides, named('./index.js'), { request });
  expect(failures).toEqual([]);
  expect(Object.values(rows)).toMatchObject([{ base: expect.any(Number), head: expect.any(Number) }]);
});
