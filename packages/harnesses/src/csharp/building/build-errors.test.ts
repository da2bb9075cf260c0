import { StepError } from '@perfbot/contracts';
import { expect, test } from 'vitest';
import { explainFailure } from './build-errors.js';

test.each([
  [
    'error NU1101: Unable to find package A.B. No packages\nerror NU1102: Unable to find package C with version (>= 2.0)',
    /has A\.B, C \(>= 2\.0\)\. .*PERFBOT_NUGET_SOURCE/,
  ],
  ['error NU1301: Unable to load the service index', /doesn't answer. PERFBOT_NUGET_SOURCE/],
  ['error NETSDK1045: The current .NET SDK does not support', /newer .NET SDK.*PERFBOT_DOTNET_IMAGE/],
  ["error CS0246: The type or namespace name 'CoreJobAttribute' could not be found", /own version of BenchmarkDotNet/],
  ["error CS2001: Source file 'Parser.g.cs' could not be found.", /as `build` in/],
  ['error CS1002: ; expected', /^It failed\.$/],
])('%s', (output, advice) => {
  expect(explainFailure(new StepError('It failed.', output), {}).message).toMatch(advice);
});
