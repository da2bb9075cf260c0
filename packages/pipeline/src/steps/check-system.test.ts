import { commandHarness, LANGUAGES } from '@perfbot/harnesses';
import { expect, test } from 'vitest';
import { checkSystem } from './check-system.js';

const harnessOf = (name) => LANGUAGES.find((one) => one.name === name).harness;

test.each(['Linux', 'macOS', 'Windows'])('JavaScript, C# and commands run on %s', (system) => {
  for (const harness of [harnessOf('JavaScript'), harnessOf('C#'), commandHarness])
    expect(() => checkSystem({ harness }, system)).not.toThrow();
});

test('another language is refused by name', () => {
  expect(() => checkSystem({ harness: harnessOf('Go') }, 'Windows')).toThrow(
    "perfbot's harness for Go doesn't run on Windows, only on Linux and macOS.",
  );
});
