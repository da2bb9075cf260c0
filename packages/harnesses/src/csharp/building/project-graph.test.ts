import { expect, test } from 'vitest';
import { reachProjects } from './project-graph.js';

const project = (path, frameworks, references = [], more = {}) => ({
  path,
  frameworks,
  references: references.map((one) => (typeof one === 'string' ? { path: one, kind: 'assembly' } : one)),
  packages: [],
  ...more,
});
const core = project('Core', ['net462', 'netstandard2.0', 'net6.0', 'net9.0', 'net9.0-ios', 'net11.0']);
const reach = (root, ...others) => reachProjects([root, core, ...others], [root], 'net10.0', true);
const frameworksOf = (reached) => Object.fromEntries(reached.map((one) => [one.project.path, one.frameworks]));

test('a framework stays only where a project that is built needs it', () => {
  const old = project('Old', ['netstandard2.0'], ['Core']);
  expect(frameworksOf(reach(core, old))).toEqual({ Core: ['net9.0'] });
  expect(frameworksOf(reach(old)).Core).toEqual(['netstandard2.0', 'net9.0']);
});

test('a program gets the one build of a library that it is compiled against', () => {
  const program = (reference) => project('Bench', ['net7.0'], [reference], { isExecutable: true });
  expect(frameworksOf(reach(program('Core'))).Core).toEqual(['net6.0']);
  const asking = program({ path: 'Core', kind: 'assembly', framework: 'netstandard2.0' });
  expect(frameworksOf(reach(asking)).Core).toEqual(['netstandard2.0']);
});

test("a project with no framework that runs gets the SDK's", () => {
  expect(frameworksOf(reach(project('Bench', ['net48'], ['Core'])))).toEqual({ Bench: ['net10.0'], Core: ['net9.0'] });
});

test('analyzers that are built only to be packed are left out, but no generator or tool', () => {
  const others = ['Rules', 'Generator'].map((path) => project(path, ['netstandard2.0'], [], { isAnalyzer: true }));
  const references = [
    { path: 'Rules', kind: 'order' },
    { path: 'Generator', kind: 'analyzer' },
    { path: 'Core', kind: 'order' },
  ];
  const reached = (more) => reach(project('Lib', ['net9.0'], references, more), ...others);
  expect(Object.keys(frameworksOf(reached()))).toEqual(['Lib', 'Generator', 'Core']);
  expect(reached()[0].unneeded).toEqual(['Rules']);
  expect(reached({ namesAnalyzers: true })[0].unneeded).toEqual([]);
});
