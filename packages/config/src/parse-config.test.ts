import { expect, test } from 'vitest';
import { parseConfig } from './parse-config.js';

test.each([null, '', '# nothing yet\n'])('%j is an empty configuration', (text) => {
  expect(parseConfig(text)).toEqual({});
});

test('one value stands for a list of one', () => {
  expect(parseConfig('targets: arm64\nbuild: [make, make install]')).toEqual({
    targets: ['arm64'],
    build: ['make', 'make install'],
  });
});

test('a byte-order mark and CRLF change nothing', () => {
  expect(parseConfig('\uFEFFlayout: classic\r\ntargets:\r\n  - x64\r\n')).toEqual({
    layout: 'classic',
    targets: ['x64'],
  });
});

test.each([
  ['layout: classic\ntarget: x64', /line 2: target: unknown key\. The keys here are targets, layout/],
  ['\n\nlayout: wide', /line 3: layout: expected default or classic/],
  ['build:\n  - make\n  - {a: 1}', /line 1: build: expected text, or a list/],
  ['layout: classic\nlayout: default', /line 2: .*unique/],
  ['targets:\n\t- x64', /line 2: Tabs/],
  ['build: make\nruntime: out/python', /line 2: runtime: expected a path that ends in corerun, dotnet or node/],
  ['runtime: out/node', /line 1: runtime: needs build/],
  ['dotnet:\n  projects: [a.csproj, ../b.csproj]', /line 2: dotnet.projects.1: expected a path inside/],
  ['dotnet:\n  project: a.csproj', /line 2: dotnet.project: unknown key. The keys here are projects, benchmarks/],
  ['- x64', /line 1: expected keys with values/],
  ['targets: *missing', /alias/],
  ['#'.repeat(300_000), /over the limit of 256 KiB/],
])('mistake %# is named', (text, message) => {
  expect(() => parseConfig(text)).toThrow(message);
});
