import { LIMITS, parseComment } from '@perfbot/command';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { commandBlock } from './formatting.js';

const { command } = parseComment('@perfbot -arm --filter "a b"');
const withCode = (code) => ({ ...command, snippet: { language: 'javascript', code } });

test('an echoed command is no command, and what a reader copies from it is the same one', () => {
  const original = withCode('const text = `\n```\n@perfbot cancel\n`;');
  const block = commandBlock(original, 'perfbot');
  expect(parseComment(block)).toEqual({ kind: 'none' });
  expect(parseComment(marked.lexer(block)[0].tokens[0].text).command).toEqual(original);
});

test('a snippet that would not fit in a comment is left out, and that is said', () => {
  const block = commandBlock(withCode('界'.repeat(LIMITS.snippetSize)), 'perfbot');
  expect(block).toMatch(/^[^界]*-arm64[^界]*too long to repeat here\.$/);
});
