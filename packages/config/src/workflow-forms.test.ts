import { describe, expect, test } from 'vitest';
import { allowsBranch, chooseSuites, parseConfig, pathFilter } from './index.js';

const configOf = (keys, benchmark = '') =>
  parseConfig(`suites:\n  s:\n    benchmarks: [{ name: a, run: make, ${benchmark} }]\n    ${keys}`);
function suiteOf(...args) {
  const { suites, brokenSuites } = configOf(...args);
  expect(brokenSuites).toEqual([]);
  return suites[0];
}
const mistakeOf = (...args) => configOf(...args).brokenSuites[0]?.mistake ?? 'accepted';

test.each([
  ['push', { push: {} }],
  ['[push, pull_request]', { push: {}, pull_request: {} }],
  ['{ push: }', { push: {} }],
  ['{ pull_request: {}, workflow_dispatch: }', { pull_request: {}, workflow_dispatch: null }],
  ['{ schedule: [{ cron: "0 3 * * *" }, 30 5 * * MON] }', { schedule: ['0 3 * * *', '30 5 * * MON'] }],
  ['{ schedule: { cron: 0 3 * * * } }', { schedule: ['0 3 * * *'] }],
  ['{ pull_request: { types: [opened, synchronize, reopened] } }', { pull_request: expect.any(Object) }],
])('on: %s', (written, on) => expect(suiteOf(`on: ${written}`).on).toEqual(on));

test.each([
  ['timeout: 1h30m', 5400],
  ['timeout: 1h 30m 15s', 5415],
  ['timeout: 90 minutes', 5400],
  ['timeout: 2 Hours', 7200],
  ['timeout: 500ms', 0.5],
  ['timeout-minutes: 45', 2700],
  ['timeout-minutes: 0.50', 30],
])('%s limits a suite or a launch', (written, seconds) => {
  const suite = suiteOf(written, written);
  expect(suite.timeout).toBe(seconds);
  expect(suite.benchmarks).toEqual([{ name: 'a', run: 'make', timeout: seconds }]);
});

test("a variable's value is text, whatever YAML makes of it", () => {
  const [{ env }] = suiteOf('', 'env: { A: 1, B: true, C: 3.10, D: , E: no }').benchmarks;
  expect(env).toEqual({ A: '1', B: 'true', C: '3.10', D: '', E: 'no' });
});

test.each([
  ['on: pusj', 'on: unknown event. Did you mean push?'],
  ['on: [push, pull-request]', 'on.1: unknown event. Did you mean pull_request?'],
  ['on: [push, release]', 'Releases and tags start nothing'],
  ['on: [schedule]', 'needs its times'],
  ['on: [{ push: { branches: main } }]', 'with keys and no dashes'],
  ['on: { pull_request_target: }', 'Write pull_request'],
  ['on: { push: [main] }', 'as in { branches: [main] }'],
  ['on: { push: { tags: [v*] } }', 'on.push.tags: unknown key. Tags start nothing'],
  ['on: { push: { branches: [] } }', 'is empty'],
  ['on: { push: { branches: refs/heads/main } }', 'no refs/heads/'],
  ['on: { push: { branches: "main, next" } }', 'as in [main, release/*]'],
  ['on: { push: { paths: src, paths-ignore: docs } }', "paths-ignore: doesn't go with paths"],
  ['on: { pull_request: { types: [labeled] } }', 'write phrase'],
  ['on: { pull_request: { types: opened } }', 'can only be [opened, reopened, synchronize]'],
  ['on: { workflow_dispatch: { inputs: { a: {} } } }', "under the suite's params"],
  ['on: { workflow_dispatch: false }', 'takes no value'],
  ['on: { schedule: [{ cron: daily }] }', 'on.schedule.0.cron: expected five cron fields'],
  ['on: { schedule: [{ cron: 0 3 * * *, timezone: Europe/Oslo }] }', 'Times are in UTC'],
  ['timeout: 1h30', 'expected a time'],
  ['timeout: 0h0m', 'expected a time'],
  ['timeout: 2 months', 'expected a time'],
  ['timeout-minutes: 1h', 'a number of minutes'],
  ['timeout: 1h\n    timeout-minutes: 5', 'line 5: suites.s.timeout-minutes: is the same as timeout'],
  ['runs-on: ubuntu-latest', 'Write targets'],
  ['container: node:22', 'Write image'],
  ['env: { A: 1 }', "under a benchmark's env"],
  ['build: [{ run: make }]', 'build.0: expected the command itself'],
  ['params: [A=1]', 'as in { LEVEL: 9 }'],
  [`build: 'make $\{{ matrix.target }}'`, 'is not filled in'],
])('%j is refused with the way to write it', (keys, message) => expect(mistakeOf(keys)).toContain(message));

test.each([
  [`env: { TOKEN: '$\{{ secrets.TOKEN }}' }`, 'there are no secrets'],
  ['working-directory: web', 'cd FOLDER'],
  ['uses: actions/checkout@v4', "Actions don't run here"],
  ['steps: [{ run: make }]', 'as in { compile: make'],
])('so is %j in a benchmark', (keys, message) => expect(mistakeOf('', keys)).toContain(message));

test('and a whole workflow', () => {
  expect(() => parseConfig('on: push')).toThrow('on: unknown key. Each suite has its own');
  expect(() => parseConfig('jobs: {}')).toThrow('Write suites');
});

test('a word is offered only when it is near', () => {
  for (const key of ['tags', 'cache', 'filter', 'os', 'constructor'])
    expect(mistakeOf(`${key}: 1`)).toMatch(/unknown key\. The keys/);
  const config = parseConfig('suites: { parser: , size: , io: }');
  for (const name of ['linter', 'time', 'ui'])
    expect(() => chooseSuites(config, [name], {})).toThrow(`${name}. The suites`);
});

describe('filters', () => {
  const filterOf = (keys) => suiteOf(`on: { push: { ${keys} } }`).on.push;

  test.each([
    ['branches-ignore: [wip/*, old]', ['main', 'feature/a', 'wip/a/b'], ['wip/a', 'old']],
    [
      'branches: ["release/**", "!release/**-alpha"]',
      ['release/1', 'release/a/1'],
      ['main', 'release/1-alpha', 'release/a/1-alpha'],
    ],
    ['branches: "v[12].[0-9]+"', ['v1.10', 'v2.0'], ['v3.1', 'v1.x']],
    ['branches: "*"', ['main'], ['feature/a']],
    ['branches: "!wip/**"', ['main', 'feature/a'], ['wip/a']],
  ])('%s', (keys, allowed, others) => {
    expect([...allowed, ...others].filter((branch) => allowsBranch(filterOf(keys), branch))).toEqual(allowed);
  });

  test.each([
    ['paths-ignore: [docs, "**.md"]', ['src/a.js'], ['docs/a.png', 'README.md', 'src/deep/a.md']],
    ['paths-ignore: "*"', ['src/a.js'], ['LICENSE']],
    ['paths-ignore: ["docs/**", "!docs/bench/**"]', ['a.js', 'docs/bench/a.js'], ['docs/a.js']],
    ['paths: "src/**.js"', ['src/a.js', 'src/a/b/c.js'], ['a.js', 'src/a.ts']],
    ['paths: "*.jsx?"', ['a.js', 'a.jsx'], ['a.ts']],
    ['paths: [src, "!src/gen/**", src/gen/hot.js]', ['src/a.js', 'src/gen/hot.js'], ['src/gen/a.js']],
    ['paths: ["!**/*.md", src]', ['src/a.js'], ['src/a.md', 'a.js']],
    ['paths: [packages/*, c++/, lib-*, (a)]', ['packages/a/b.js', 'c++/a.cc', 'lib-a/b.js', '(a)/b'], ['cc/a.cc']],
  ])('%s', (keys, counted, others) => {
    expect([...counted, ...others].filter(pathFilter(filterOf(keys)))).toEqual(counted);
  });

  test('that are absent say nothing', () => {
    expect([allowsBranch({}, 'main'), pathFilter({})]).toEqual([undefined, undefined]);
  });
});
