import { expect, test } from 'vitest';
import { chooseBenchmarks, chooseLibraries, reachableFrameworks } from './choose-projects.js';

const project = (path, more = {}) => ({ path, assembly: path, frameworks: ['net8.0'], packages: [], ...more });
const libraries = (all, configured = undefined) => chooseLibraries(all, configured, 'net10.0');
const paths = ({ projects }) => projects.map(({ path }) => path);
const benchmarks = { packages: ['BenchmarkDotNet'], isExecutable: true };

test('a name sets a project aside only while a library is left', () => {
  const aside = [
    'samples/Shop/Shop.csproj',
    'src/Core.TestUtilities.Tests/Core.UnitTests.csproj',
    'src/Core/ref/Core.csproj',
  ];
  const kept = ['src/Sample/Sample.csproj', 'src/Contests/Contests.csproj', 'Sample/Sample.csproj'];
  expect(paths(libraries([...aside, ...kept].map((path) => project(path))))).toEqual(kept);
  expect(paths(libraries([project('bench/Core.csproj')]))).toEqual(['bench/Core.csproj']);
});

test('what is left out is said, with the setting where that helps', () => {
  expect(libraries([project('Tool.csproj', { isExecutable: true })]).warnings.join()).toContain('dotnet.projects');
  expect(libraries([project('Old.csproj', { frameworks: ['net48'] })])).toEqual({
    projects: [],
    warnings: [expect.stringContaining('Old.csproj')],
  });
  expect(libraries([])).toEqual({ projects: [], warnings: [] });
  expect(() => libraries([project('A.csproj')], ['B.csproj'])).toThrow(/dotnet\.projects.*names B\.csproj/);
});

test('the project of benchmarks must exist', () => {
  const all = [project('A.csproj', benchmarks), project('B.csproj', benchmarks)];
  expect(() => chooseBenchmarks(all, 'C.csproj', 'net10.0')).toThrow(/benchmarkdotnet.*names C\.csproj/);
  expect(paths(chooseBenchmarks(all, 'B.csproj', 'net10.0'))).toEqual(['B.csproj']);
});

test('a framework stays when another project may need it', () => {
  const core = project('Core', { frameworks: ['net462', 'netstandard2.0', 'net6.0', 'net9.0', 'net9.0-ios'] });
  expect([...reachableFrameworks([core], 'net10.0')]).toEqual([['Core', ['net9.0']]]);
  const old = project('Old', { frameworks: ['netstandard2.0'] });
  expect([...reachableFrameworks([core, old], 'net10.0')]).toEqual([['Core', ['net9.0', 'netstandard2.0']]]);
});
