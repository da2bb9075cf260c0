import { readFileSync } from 'node:fs';
import { ARCHITECTURES, CLOUDS, CPU_FAMILIES, LIMITS, MAKERS, parseComment, SYSTEMS } from '@perfbot/command';
import { Lexer, type Tokens } from 'marked';
import { expect, test } from 'vitest';

const tokens = new Lexer().lex(readFileSync(new URL('../../docs/commands.md', import.meta.url), 'utf8'));

/** The rows of every table whose first column has this heading. */
function rows(heading: string): string[][] {
  const found = tokens
    .filter((token): token is Tokens.Table => token.type === 'table' && token.header[0].text === heading)
    .flatMap((table) => table.rows.map((row) => row.map(({ text }) => text)));
  if (found.length === 0) throw new Error(`The manual has no table headed "${heading}".`);
  return found;
}

test.each(rows('Example'))('%s is a command', (example) => {
  expect(parseComment(example.slice(1, -1))).toMatchObject({ kind: 'command' });
});

test.each(rows('Mistake'))('%s gets the reply that is shown', (example, reply) => {
  expect(parseComment(example.slice(1, -1))).toEqual({ kind: 'refusal', error: expect.stringContaining(reply) });
});

test('each whole comment has its snippet found', () => {
  const comments = tokens.filter((token): token is Tokens.Code => token.type === 'code' && token.lang === 'markdown');
  expect(comments.map(({ text }) => parseComment(text))).toMatchObject([
    { command: { snippet: { language: 'javascript', code: expect.stringMatching(/^import .*\);$/s) } } },
    { command: { snippet: { language: 'csharp', code: expect.stringMatching(/^public class .*\}$/s) } } },
  ]);
});

test('every listed tag is known, and every known tag is listed', () => {
  const listed = rows('Kind').flatMap(([, tags = '']) => tags.match(/(?<=`)\w+(?=`)/g) ?? []);
  expect(listed.filter((tag) => parseComment(`@perfbot -${tag}`).kind !== 'command')).toEqual([]);
  expect(listed).toEqual(expect.arrayContaining([...ARCHITECTURES, ...MAKERS, ...SYSTEMS, ...CPU_FAMILIES, ...CLOUDS]));
});

test('every limit is stated', () => {
  const stated = rows('In one comment').map(([, most = '']) => Number(most.replace(',', '')));
  expect(stated.slice(0, Object.keys(LIMITS).length)).toEqual(Object.values(LIMITS));
});
