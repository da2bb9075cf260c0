import { readFileSync } from 'node:fs';
import { parseConfig } from '@perfbot/config';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { repository, runOnce } from '../pipeline/scene.js';

function example(page, language) {
  const blocks = marked.lexer(readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), 'utf8'));
  return blocks.find(({ type, lang }) => type === 'code' && lang === language).text;
}

test('the example snippet gives the rows that the manual names', async () => {
  const library = {
    'package.json': { type: 'module' },
    'index.js': "export const parse = (text) => text.split(','), sort = (list) => list.sort();",
  };
  const { rows, warnings } = await runOnce(repository(library), example('languages/javascript', 'js'));
  expect(Object.values(rows).map(({ name, failure }) => [name, failure])).toEqual([
    ['parse', null],
    ['sort(size: 10)', null],
    ['sort(size: 1000)', null],
  ]);
  expect(warnings).toEqual([]);
});

test('the example configuration is valid', () => {
  expect(parseConfig(example('languages/javascript-builds', 'yaml')).build).toHaveLength(2);
});
