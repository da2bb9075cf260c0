import { StepError } from '@perfbot/contracts';
import { expect, test } from 'vitest';
import { planOf } from './plan.js';

test('refuses a snippet in a language that is not in the list', () => {
  const plan = () => planOf({ snippet: { language: 'cobol', code: '' }, suite: null, config: null });
  expect(plan).toThrow(StepError);
  expect(plan).toThrow("This worker can't run a snippet in cobol.");
});
