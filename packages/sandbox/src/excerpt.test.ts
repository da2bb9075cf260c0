import { expect, test } from 'vitest';
import { excerptOf } from './excerpt.js';

const filler = (count) => Array.from({ length: count }, (_, index) => `compiled error-handler.js, 0 errors ${index}`);

test("only the last command's output counts, without its noise", () => {
  const output = [
    '$ npm ci',
    'npm error stale',
    '$ npm run build',
    '',
    'npm warn old',
    'sh: tsc: not found',
    'npm error code 127',
  ];
  expect(excerptOf(output.join('\n'), [/^npm (warn|error)/])).toBe('$ npm run build\nsh: tsc: not found');
});

test('an error in the middle of a long log is kept, with the end', () => {
  const lines = excerptOf([...filler(500), 'a.ts(1,1): error TS1005', ...filler(500), 'Done.'].join('\n')).split('\n');
  expect(lines).toContain('a.ts(1,1): error TS1005');
  expect(lines.at(-1)).toBe('Done.');
  expect(lines.length).toBeLessThan(30);
});

test('a minified line is cut', () => {
  expect(excerptOf('x'.repeat(100_000)).length).toBeLessThan(400);
});
