import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS, parseComment } from './index.js';

const PIECES = [
  ...[
    '>',
    '> ',
    '- ',
    '-',
    '* ',
    '1. ',
    '# ',
    '=',
    '|',
    '\n',
    '\n',
    '\n\n',
    '\r',
    ' ',
    '    ',
    '\t',
    '\u2028',
    '\u200b',
  ],
  ...['*', '_', '[', ']', '(', ')', '![', '[a]: b', '`', '``', '```', '~~~', '\\', '"', "'", '“', ',', '\0', '\ud800'],
  ...['<', '<a ', '<div>', '<pre>', '</pre>', '<!--', '-->', '<?', '{', '}', '/*', '//', '=/', ';', '.', '\ue000'],
  ...['a', 'a_', 'let a=1', 'public ', 'bench(', '@perfbot', '\n@perfbot', '-arm', '--filter', '-commits', 'vs'],
];
const FRAMES = [
  ['', '\n@perfbot'],
  ['', '\n\n@perfbot'],
  ['- - - - - - a\n', '\n@perfbot'],
  ['> > - > a\n', '\n@perfbot'],
  ['<div>\n', '\n@perfbot'],
  ['@perfbot ', ''],
  ['@perfbot\n', ''],
  ['@perfbot\n```\nbench(', ''],
];
const text = (maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength, size: 'max' });

function fullSize([before = '', after = '']: string[], unit: string): string {
  return before + ''.padEnd(LIMITS.commentSize - before.length - after.length, unit) + after;
}

/** It takes some tens of milliseconds, and minutes where time grows with the square. Other processes don't count in CPU time. */
function expectQuick(body: string): void {
  const before = process.cpuUsage();
  parseComment(body);
  expect(process.cpuUsage(before).user / 1e6, JSON.stringify(body.slice(0, 60))).toBeLessThan(1);
}

test('no text makes it throw, and a refusal is one line that is no command itself', () => {
  fc.assert(
    fc.property(fc.constantFrom(...FRAMES), text(30), ([before, after], middle) => {
      const parsed = parseComment(`${before}${middle}${after}`);
      if (parsed.kind === 'refusal') expect(parsed.error).toMatch(/^[^@].{10,400}$/u);
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test('a full comment of any repeated pattern is read quickly', () => {
  fc.assert(
    fc.property(fc.constantFrom(...FRAMES), fc.oneof(text(2), text(6), text(100)), (frame, unit) => {
      expectQuick(fullSize(frame, unit));
    }),
    { seed: 1, numRuns: 300, endOnFailure: true },
  );
});

test.each([
  '>',
  '> - ',
  '- ',
  '*\n-\n',
  '- <\n* <\n',
  '> # a\nb\n',
  '>- `\n@perfbot\n',
  '*a ',
  '[a](',
  '<a ',
  '```\n',
  '}\na\n',
  '-arm\n',
  '-a "',
  'a\n-interl\n',
  '\\\n',
  'a,\n',
  '-a ',
  '--filter a',
  ' # (',
])('a full comment of %j is read quickly', (unit) => {
  for (const frame of FRAMES) expectQuick(fullSize(frame, unit));
});

test.each<[string, (level: number) => string]>([
  ['lists', (level) => `${'  '.repeat(level)}- @perfbot\n`],
  ['quotes', (level) => `${'>'.repeat(level)} a\n@perfbot\n`],
  ['code spans', (level) => `a${'`'.repeat(level)}`],
])('a full comment of ever deeper %s is read quickly', (_, step) => {
  const steps = Array.from({ length: 400 }, (_, level) => step(level)).join('');
  for (const frame of FRAMES) expectQuick(fullSize(frame, steps));
});

test('sizes past their limits are refused', () => {
  const refusal = (words: string) => ({ kind: 'refusal', error: expect.stringContaining(words) });
  const withSnippet = (size: number) => parseComment(`@perfbot\n\`\`\`js\n${'x'.repeat(size)}\n\`\`\``);
  expect(withSnippet(LIMITS.snippetSize).kind).toBe('command');
  expect(withSnippet(LIMITS.snippetSize + 1)).toEqual(refusal('snippet: the limit is 50,000'));
  expect(parseComment(`@perfbot${' -arm'.repeat(1000)}`)).toEqual(refusal('line: the limit is 4,000'));
  expect(parseComment(`@perfbot\n${'~~~\nlog\n~~~\n'.repeat(201)}`)).toEqual(refusal('blocks: the limit is 200'));

  const full = `@perfbot\n${'🚀'.repeat(LIMITS.commentSize - 9)}`;
  expect(parseComment(full).kind).toBe('command');
  expect(parseComment(`${full}!`)).toEqual(refusal('comment: the limit is 65,536'));
  expect(parseComment(`No mention. ${full}`)).toEqual({ kind: 'none' });
});
