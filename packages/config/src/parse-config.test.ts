import { expect, test } from 'vitest';
import { chooseSuites } from './choose-suites.js';
import { parseConfig } from './parse-config.js';

const NO_SUITES = { suites: [], brokenSuites: [] };

test.each([null, '', '# nothing yet\n', 'suites:\n'])('%j is an empty configuration', (text) => {
  expect(parseConfig(text)).toEqual(NO_SUITES);
});

test('one value stands for a list of one', () => {
  expect(parseConfig('targets: arm64\nbuild: [make, make install]')).toMatchObject({
    targets: ['arm64'],
    build: ['make', 'make install'],
  });
});

test.each(['\r\n', '\r'])('a byte-order mark and %j change nothing', (lineBreak) => {
  const text = '# Ours\nlayout: classic\nbuild: |\n  make\n  make install\n';
  expect(parseConfig(`\uFEFF${text.replaceAll('\n', lineBreak)}`)).toEqual(parseConfig(text));
});

test.each([
  ['layout: classic\ntarget: x64', /line 2: target: unknown key\. Did you mean targets\? The keys here are targets/],
  ['\n\nlayout: wide', /line 3: layout: expected default or classic/],
  ['layout: clasic', /layout: Did you mean classic\?/],
  ['build:\n  - make\n  - {a: 1}', /line 3: build.1: expected the command itself/],
  ['layout: classic\nlayout: default', /line 2: .*unique/],
  ['targets:\n\t- x64', /line 2: Tabs/],
  ['build: make\nruntime: out/python', /line 2: runtime: expected a path that ends in corerun, dotnet or node/],
  ['runtime: out/node', /line 1: runtime: needs build/],
  ['dotnet:\n  projects: [a.csproj, ../b.csproj]', /line 2: dotnet.projects.1: expected a path inside/],
  ['dotnet:\n  project: a.csproj', /line 2: dotnet.project: unknown key. Did you mean projects/],
  ['- x64', /line 1: expected keys with values/],
  ['targets: *missing', /alias/],
  ['suites:\n  a b: {}', /line 2: suites.a b: expected a name/],
  ['suites:\n  size: {}\n  Size: {}', /line 3: suites.Size: differs from size only in case/],
  ['default: sise\nsuites:\n  size: {}', /line 1: default: there is no suite sise. Did you mean size/],
  ['#'.repeat(300_000), /over the limit of 256 KiB/],
])('mistake %# is named', (text, message) => {
  expect(() => parseConfig(text)).toThrow(message);
});

const GOOD = '  good:\n    benchmarks: { name: all, size: dist }\n';
const withSuite = (lines) => parseConfig(`suites:\n${GOOD}  other:\n${lines.replace(/^/gm, '    ')}`);
const RUN = 'benchmarks:\n  - name: a\n    run: make\n';

test.each([
  ['image: gcc', /line 4: suites.other.benchmarks: expected a list of benchmarks/],
  ['benchmark: []', /line 5: suites.other.benchmark: unknown key. Did you mean benchmarks/],
  ['benchmarks: []', /line 5: .*is empty/],
  [`${RUN}timeout: 10`, /line 8: suites.other.timeout: expected a time such as/],
  [`${RUN}    warmups: 2`, /line 8: suites.other.benchmarks.0.warmups: unknown key. Did you mean warmup\?/],
  [`${RUN}  - name: b`, /line 8: suites.other.benchmarks.1: has nothing to measure/],
  [`${RUN}  - { name: a, run: make }`, /line 8: .*is used twice/],
  [`${RUN}    format: golang`, /line 8: .*format: .*xpected one of benchmarkdotnet, /],
  [`${RUN}    output: a.json`, /line 8: .*output: needs format/],
  [`${RUN}    metrics:\n      boot: { unit: ms }`, /line 9: .*metrics.boot.unit: needs pattern/],
  [`${RUN}    metrics:\n      boot: { pattern: 'in (' }`, /line 9: .*pattern: invalid regular expression/],
  [`${RUN}    metrics:\n      boot: { pattern: 'in (?:\\d+)' }`, /line 9: .*pattern: expected a group/],
  [`${RUN}    metrics:\n      time: { threshold: 5 }`, /line 9: .*threshold: expected a percentage such as 5%/],
  [`${RUN}    javascript: a.js`, /line 6: .*name: doesn't go with javascript/],
  [`${RUN}on: { schedule: 'at noon' }`, /line 8: suites.other.on.schedule: expected five cron fields/],
  [`${RUN}on: { push: { branch: main } }`, /line 8: .*on.push.branch: unknown key. Did you mean branches/],
  [`${RUN}keep: /etc/passwd`, /line 8: suites.other.keep: expected a path inside/],
  [`${RUN}data: { a: { url: 'file:///a', sha256: '1' } }`, /line 8: .*url: expected an http/],
  [`${RUN}params: { a-b: 1 }`, /line 8: .*expected a variable's name/],
])('mistake %# in a suite is named, and leaves the other one working', (lines, message) => {
  expect(withSuite(lines)).toMatchObject({
    suites: [{ name: 'good' }],
    brokenSuites: [{ name: 'other', mistake: expect.stringMatching(message) }],
  });
});

test('what looks like a number stays as it was written', () => {
  const [, suite] = withSuite(`${RUN}    since: 1234e56\nparams: { A: 1.10, B: 010, C: 7, D: true, E: '' }`).suites;
  expect(suite.params).toEqual({ A: '1.10', B: '010', C: '7', D: 'true', E: '' });
  expect(suite.benchmarks[0].since).toBe('1234e56');
});

test('times, shares and events are read', () => {
  const lines = `${RUN}    metrics: { time: { threshold: 2.5% }, cpu: }\ntimeout: 1.5h\non: { push: , pull_request: false }`;
  const [, suite] = withSuite(lines).suites;
  expect(suite).toMatchObject({ timeout: 5400, on: { push: {}, pull_request: undefined } });
  expect(suite.benchmarks[0].metrics).toEqual({ time: { threshold: 0.025 }, cpu: {} });
});

test('suites and parameters are chosen by name, in any letter case', () => {
  const config = withSuite(`${RUN}params: { LOOPS: 3 }`);
  const chosen = (...args) => chooseSuites(...args).suites.map(({ suite, params }) => [suite.name, params]);
  expect(chosen(config, [], { loops: '5' })).toEqual([
    ['good', {}],
    ['other', { LOOPS: '5' }],
  ]);
  expect(chosen(config, ['GOOD'], {})).toEqual([['good', {}]]);
  expect(chosen({ ...config, default: ['other'] }, [], {})).toEqual([['other', {}]]);
  expect(() => chosen(config, ['god'], {})).toThrow('There is no suite named god. Did you mean good?');
  expect(() => chosen(config, ['other'], { LOOP: '1' })).toThrow('no parameter named LOOP. Did you mean LOOPS?');
});

test('a broken suite is refused alone', () => {
  const config = withSuite('benchmarks: []');
  expect(chooseSuites(config, [], {})).toMatchObject({ suites: [{}], mistakes: [expect.stringContaining('empty')] });
  expect(() => chooseSuites(config, ['other'], {})).toThrow(/line 5/);
});

test.each([
  ['```yaml\nbuild: make\n```\n', /line 1: the ``` of a Markdown code block/],
  ['suites:\n  a:\n    description:\u00a0Size\n    build: make\n', /line 3: this line has a no-break space/],
])('what pasting left in %j is named', (text, message) => {
  expect(() => parseConfig(text)).toThrow(message);
});
