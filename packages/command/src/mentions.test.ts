import fc from 'fast-check';
import { Lexer, type Token } from 'marked';
import { describe, expect, test } from 'vitest';
import { LIMITS, parseComment } from './index.js';

const ARM = { kind: 'command', command: { targets: [['arm64']] } };

describe('a mention that starts a line of text is a command', () => {
  test.each([
    '@PerfBot -arm',
    '\ufeff@perfbot -arm',
    '   @perfbot\t-arm  ',
    '\u200b\u00a0@perfbot\u200b -arm',
    '@perfbot, -arm',
    '@perfbot: -arm',
    '@perfbot—arm',
    '@perfbot[bot] -arm',
    '[@perfbot](https://github.com/apps/perfbot) -arm',
    'Is it faster?\r\n@perfbot -arm\r\nI hope so.',
    'Is it faster?\r@perfbot -arm',
    'A paragraph\n      @perfbot -arm',
    '@perfbot -arm\n---',
    '# Title\n@perfbot -arm',
    '- @perfbot -arm',
    '1. first\n   - second\n\n     @perfbot -arm',
    '- an item\n@perfbot -arm',
    '> @perfbot -intel\n\n@perfbot -arm',
    '> ```\n> code\n> ```\n@perfbot -arm',
    '> quoted\n>\n@perfbot -arm',
    '```\n@perfbot -intel\n```\n@perfbot -arm',
    '<!-- @perfbot -intel -->\n@perfbot -arm',
    '<!--\n\n@perfbot -intel\n\n-->\n\n@perfbot -arm',
    '<details>\n<summary>Run</summary>\n@perfbot -arm\n</details>',
    '<details>\n\n@perfbot -arm\n\n</details>',
    'A stray ` is text\n@perfbot -arm',
    'An escaped \\` too\n@perfbot -arm\nand a `',
    'Type `<!--` first\n@perfbot -arm\n-->',
    'The <pre> tag\n@perfbot -arm',
    '| a |\n|---|\n| 1 |\n@perfbot -arm',
  ])('%j', (body) => expect(parseComment(body)).toMatchObject(ARM));
});

describe('any other mention is not', () => {
  test.each([
    '',
    'Ask @perfbot -arm',
    '@perfbots -arm',
    '@perfbot-staging -arm',
    '@perfbot/owners please look',
    '@perfbot.example.com',
    '@perfbot’s numbers look right',
    '@\u200bperfbot -arm',
    '\\@perfbot -arm',
    '> @perfbot -arm',
    '> quoted\n@perfbot -arm',
    '> - quoted\nstill quoted\n@perfbot -arm',
    '- > @perfbot -arm',
    '- [ ] @perfbot -arm',
    '## @perfbot -arm',
    '    @perfbot -arm',
    'Title\n===\n    @perfbot -arm',
    '> > ***\n> quoted\n@perfbot -arm',
    '\t@perfbot -arm',
    '- item\n\n      @perfbot -arm',
    '~~~\n@perfbot -arm\n~~~',
    '````\n```\n@perfbot -arm\n```\n````',
    '```\nnever closed\n\n@perfbot -arm',
    '- item\n  ```\n  @perfbot -arm\n  ```',
    'Type `this:\n@perfbot -arm` and wait',
    'Type ``a ` b\n@perfbot -arm\n``',
    'text <!-- hidden\n@perfbot -arm\n-->',
    '<!-- never closed\n\n@perfbot -arm',
    '<div>\n<!--\n\n@perfbot -arm\n\n-->',
    '<pre>\n@perfbot -arm\n</pre>',
    'see <code>\n@perfbot -arm\n</code>',
    '<blockquote>\n\n@perfbot -arm\n\n</blockquote>',
    '<details>\n```\n@perfbot -arm\n```\n</details>',
    '| Command |\n|---|\n| @perfbot -arm |',
    'Command | Effect\n--- | ---\n@perfbot -arm | runs',
    '\ue0003\ue000 -arm\n\n> a\n@perfbot',
  ])('%j', (body) => expect(parseComment(body)).toEqual({ kind: 'none' }));
});

test('the name is a setting, and is not a pattern', () => {
  expect(parseComment('@Bench.Bot -arm', { name: 'bench.bot' })).toMatchObject(ARM);
  expect(parseComment('@benchxbot -arm', { name: 'bench.bot' })).toEqual({ kind: 'none' });
  expect(parseComment('@perfbot -arm', { name: 'bench-bot' })).toEqual({ kind: 'none' });
});

test('the first of several commands is read, and the others are counted', () => {
  expect(parseComment('@perfbot  –arm \n@perfbot -intel\n\n> @perfbot -amd')).toMatchObject({
    ...ARM,
    line: '–arm',
    unreadCommands: 1,
  });
});

test('thousands of plain lines above a mention do not change what it is in', () => {
  const lines = 'line\n'.repeat(5000);
  expect(parseComment(`${'- item\n'.repeat(9000)}\n@perfbot -arm`)).toMatchObject(ARM);
  expect(parseComment(`${'> '.repeat(30_000)}deep\n\n@perfbot -arm`)).toMatchObject(ARM);
  expect(parseComment(`> quoted\n${lines}\n${lines}@perfbot -arm`)).toMatchObject(ARM);
  expect(parseComment(`${lines}> quoted\n${lines}@perfbot -arm`)).toEqual({ kind: 'none' });
  expect(parseComment(`${lines}~~~\n${lines}@perfbot -arm`)).toEqual({ kind: 'none' });
});

test('a command below more markup than is read is refused, not lost', () => {
  const markup = '- `item`\n'.repeat(LIMITS.markupLines);
  expect(parseComment(`${markup}@perfbot -arm`)).toEqual({ kind: 'refusal', error: expect.stringContaining('1,000') });
  expect(parseComment(`@perfbot -arm\n${markup}@perfbot -amd`)).toMatchObject(ARM);
});

test('the bounded lexer finds the mentions that an unbounded one does', () => {
  const holdsMention = (tokens: Token[]): boolean =>
    tokens.some((token) =>
      token.type === 'list'
        ? token.items.some((item: { tokens: Token[] }) => holdsMention(item.tokens))
        : ['paragraph', 'text', 'heading'].includes(token.type) && /^\s*@perfbot/m.test(token.raw),
    );
  const line = fc.tuple(
    fc.constantFrom('', '', '', '  ', '    ', '> ', '> > ', '- ', '1. ', '  - ', '- > ', '> - '),
    fc.constantFrom('', 'text', '~~~', '# title', '***', '@perfbot'),
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 6 }), (lines) => {
      const body = lines.map((parts) => parts.join('').trimEnd()).join('\n');
      expect(parseComment(body).kind === 'command').toBe(holdsMention(new Lexer().lex(body)));
    }),
    { seed: 1, numRuns: 5000 },
  );
});
