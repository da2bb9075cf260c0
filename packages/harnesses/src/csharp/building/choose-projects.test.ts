import { expect, test } from 'vitest';
import { chooseLibraries, findBenchmarks } from './choose-projects.js';

const project = (path, more = {}) => ({ path, assembly: path, frameworks: ['net8.0'], packages: [], ...more });
const libraries = (all, configured = undefined) => chooseLibraries(all, configured, 'net10.0');
const paths = ({ projects }) => projects.map(({ path }) => path);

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

test('the project of benchmarks must exist, and be one that the SDK builds', () => {
  const described = [project('A.csproj'), project('Old.csproj', { frameworks: [] })];
  const find = (path) => () => findBenchmarks(described, ['A.csproj', 'Old.csproj', 'Torn.csproj'], path);
  expect(find('A.csproj')()).toBe(described[0]);
  expect(find('C.csproj')).toThrow(/benchmarkdotnet.*names C\.csproj/);
  expect(find('Torn.csproj')).toThrow(/can't read Torn/);
  expect(find('Old.csproj')).toThrow(/only SDK-style/);
});
