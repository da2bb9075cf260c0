import { expect, test } from 'vitest';
import { ConfigError, parseConfig } from './parse-config.js';

const times = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('');
const laughs = (use) => `a0: &a0 { x: 1 }\n${times(40, (i) => `a${i + 1}: &a${i + 1} ${use(`*a${i}`)}\n`)}`;

test.each([
  ['brackets', '['.repeat(200_000), /line 1: the nesting is too deep. The limit is 50 levels/],
  ['dashes', `${'- '.repeat(100_000)}a`, /nesting is too deep/],
  ['keys that are keys', `${'? '.repeat(100_000)}a`, /nesting is too deep/],
  ['indented keys', times(500, (i) => `${' '.repeat(i)}a:\n`), /line 5\d: the nesting is too deep/],
  ['depth by aliases', `a0: &a0 1\n${times(99, (i) => `a${i + 1}: &a${i + 1} [*a${i}]\n`)}`, /nesting is too deep/],
  ['aliases of aliases', laughs((alias) => `[${alias}, ${alias}]`), /too many aliases.*over 1 MiB/],
  ['merges of merges', laughs((alias) => `{ <<: [${alias}, ${alias}] }`), /too many aliases/],
  ['aliases of a long text', `a: &a ${'x'.repeat(200_000)}\nb: [${'*a, '.repeat(9)}]`, /line 2: .*too many aliases/],
  ['many aliases', `a: &a 1\nb: [${'*a,'.repeat(2000)}]`, /too many aliases. The limit is 1000/],
  ['an alias of itself', 'suites: &all { a: *all }', /the alias \*all is inside its own anchor/],
  ['a repeated key', 'suites:\n  a: { build: x, "build": y }', /line 2: Map keys must be unique/],
])('%s are refused, with the cause', (_, text, message) => {
  expect(() => parseConfig(text)).toThrow(ConfigError);
  expect(() => parseConfig(text)).toThrow(message);
});

test('hundreds of suites may share one anchor', () => {
  const text = `suites:\n  a: &a { benchmarks: { name: a, run: make } }\n${times(300, (i) => `  s${i}: { <<: *a }\n`)}`;
  expect(parseConfig(text).suites).toHaveLength(301);
});

test.each([
  ['variables', (n) => `suites:\n a:\n  benchmarks: { name: a, run: x }\n  params:\n${times(n, (i) => `   k${i}:\n`)}`],
  ['broken suites', (n) => `suites:\n${times(n, (i) => ` s${i}: 1\n`)}`],
])('time grows with the number of %s, and not with its square', (_, textOf) => {
  const cpuTime = (count) => {
    const before = process.cpuUsage();
    parseConfig(textOf(count));
    return process.cpuUsage(before).user;
  };
  // In proportion it would be 16 times as long, and by the square 256 times.
  const small = cpuTime(1250);
  expect(cpuTime(20_000)).toBeLessThan(64 * small);
});
