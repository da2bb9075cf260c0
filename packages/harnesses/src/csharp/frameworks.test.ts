import { expect, test } from 'vitest';
import { nearestFramework, requestedFrameworks } from './frameworks.js';

test.each([
  [['net48', 'netstandard2.0', 'net6.0', 'net11.0'], 'net10.0', 'net6.0'],
  [['netstandard2.0', 'netstandard2.1', 'net10.0'], 'net8.0', 'netstandard2.1'],
  [['netstandard2.1', 'netcoreapp3.1'], 'net10.0', 'netcoreapp3.1'],
  [['netstandard2.0', 'netstandard2.1', 'net8.0'], 'netstandard2.0', 'netstandard2.0'],
  [['net48', 'net60', 'net8'], 'net10.0', 'net8'],
  [['net472', 'net4.8', 'net8.0-windows'], 'net10.0', undefined],
])('of %j, %s uses %s', (offered, consumer, expected) => {
  expect(nearestFramework(offered, consumer)).toBe(expected);
});

test('frameworks are requested by monikers, runtimes and options', () => {
  const code = '[SimpleJob(RuntimeMoniker.Net80), SimpleJob(RuntimeMoniker.Net48)] CoreRuntime.Core10_0; Net90Thing';
  const request = { snippet: { code }, harnessArguments: ['--runtimes', 'net11.0', 'net8.0', 'net480'] };
  expect(requestedFrameworks(request)).toEqual(['net11.0', 'net10.0', 'net8.0']);
});
