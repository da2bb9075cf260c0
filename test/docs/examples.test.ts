// The examples of all pages are read by the code that would read a user's.
import { execFileSync } from 'node:child_process';
import { parseComment } from '@perfbot/command';
import { parseConfig } from '@perfbot/config';
import { expect, test } from 'vitest';
import { createProgram } from '../../apps/cli/src/program.js';
import { repository, runOnce } from '../pipeline/scene.js';
import { PAGES, tokensOf } from './manual.js';

const MANUAL = PAGES.filter((page) => page !== 'CHANGELOG.md');
const blocksOf = (page, language) => tokensOf(page, 'code').filter(({ lang }) => lang === language);
const LANGUAGES = {
  javascript: 'js',
  csharp: 'cs',
  go: 'go',
  rust: 'rust',
  python: 'python',
  cpp: 'cpp',
  java: 'java',
};

function* withInner(command) {
  yield command;
  for (const inner of command.commands) yield* withInner(inner);
}

function mistakeIn(words) {
  const program = createProgram({});
  for (const command of withInner(program)) {
    command.configureOutput({ writeOut() {}, writeErr() {} });
    if (command.commands.length === 0) command.action(() => {});
  }
  try {
    program.parse(words, { from: 'user' });
  } catch ({ exitCode, message }) {
    if (exitCode !== 0) return message;
  }
}

test('every command line is one that perfbot takes', () => {
  const lines = MANUAL.flatMap((page) => [
    ...tokensOf(page, 'code').flatMap(
      ({ text }) => text.match(/(?<=^(\$ |[A-Z_]+=\S+ )*|\| )perfbot [a-z]+( [^#>|\n]*|$)/gm) ?? [],
    ),
    ...tokensOf(page, 'codespan').flatMap(({ text }) => text.match(/^perfbot [a-z]+ -.*/) ?? []),
  ]).filter((line) => !line.includes('['));
  expect(lines.length).toBeGreaterThan(50);
  const script = lines.map((line) => `perfbot() { printf '%s\\t' "$@"; echo; }; ${line}`).join('\n');
  const split = execFileSync('sh', ['-fc', script], { encoding: 'utf8' }).trimEnd().split('\t\n');
  expect(split.flatMap((words, index) => mistakeIn(words.split('\t'))?.concat(' in ', lines[index]) ?? [])).toEqual([]);
});

test('every configuration is valid', () => {
  const files = MANUAL.flatMap((page) => blocksOf(page, 'yaml')).filter(
    ({ text }) => !/^(jobs|runners|targets:\n|- name):?/m.test(text),
  );
  expect(files.length).toBeGreaterThan(20);
  for (const { text } of files) expect(parseConfig(text).brokenSuites, text).toEqual([]);
});

test('every comment is a command', () => {
  const comments = MANUAL.flatMap((page) => blocksOf(page, 'markdown'));
  expect(comments.length).toBeGreaterThan(3);
  for (const { text } of comments) expect(parseComment(text).kind, text).toBe('command');
});

test.each(Object.entries(LANGUAGES))('the page for %s has the form of the others, and a snippet', (name, tag) => {
  const page = `docs/languages/${name}.md`;
  expect(
    tokensOf(page, 'heading')
      .slice(1)
      .map(({ text }) => text),
  ).toEqual([
    ...['What is found', 'How it is built', 'How it is measured', 'Whole launches', 'Snippets', 'Settings', 'Limits'],
  ]);
  expect(parseComment(`@perfbot\n\n${blocksOf(page, tag).at(-1).raw}`).command.snippet.language).toBe(name);
});

test("JavaScript's snippet gives the rows that its page names", async () => {
  const library = {
    'package.json': { type: 'module' },
    'index.js': "export const parse = (text) => text.split(','), sort = (list) => list.sort();",
  };
  const { rows, warnings } = await runOnce(
    repository(library),
    blocksOf('docs/languages/javascript.md', 'js').at(-1).text,
  );
  expect(Object.values(rows).map(({ name, failure }) => [name, failure])).toEqual([
    ['parse', null],
    ['sort(size: 10)', null],
    ['sort(size: 1000)', null],
  ]);
  expect(warnings).toEqual([]);
});
