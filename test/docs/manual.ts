import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { marked } from 'marked';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Paths from the root. */
export const PAGES = execFileSync(
  'git',
  ['ls-files', '--cached', '--others', '--exclude-standard', ':(glob)*.md', 'docs/*.md'],
  {
    cwd: ROOT,
    encoding: 'utf8',
  },
)
  .trim()
  .split('\n');

export const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

/** Also those inside lists, tables and quotes. */
export function tokensOf(page, type) {
  const found = [];
  marked.walkTokens(marked.lexer(textOf(page)), (token) => void (token.type === type && found.push(token)));
  return found;
}
