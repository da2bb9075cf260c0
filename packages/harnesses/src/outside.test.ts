import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FRAMEWORKS, LANGUAGES, SNIPPET_LANGUAGES } from './index.js';
import { FOLDERS } from './list.js';

const ROOT = new URL('../../../', import.meta.url);

/** Each with the words that it may use, or null for any. */
const ALLOWED: [RegExp, RegExp | null][] = [
  [new RegExp(`^packages/harnesses/src/(list\\.ts|(${FOLDERS.join('|')})/)`), null],
  // Result formats are a list of their own, and this file imports one of them.
  [/^packages\/(formats\/|history\/src\/files\/action-data\.ts)/, null],
  // What browsers run: MIME types, and the notice for a reader who has it switched off.
  [/./, /text\/javascript|needs JavaScript/g],
  // Our own modules, whose names end as a library's does.
  [/./, /from '\.[\w./-]*benchmark\.js'/g],
  // An image's name as an example, which the published schema repeats.
  [/^packages\/config\//, /golang:1\.23/g],
];

const names = [
  ...FOLDERS,
  ...FRAMEWORKS,
  ...SNIPPET_LANGUAGES.flatMap(({ id, name }) => [id, name]),
  ...LANGUAGES.flatMap(({ name, harness, registry }) => [
    name,
    harness?.entry.key,
    harness?.settings?.key,
    registry?.id,
  ]),
  ...['.NET', 'golang', 'cargo', 'V8'],
].filter(Boolean);
// Two letters, as in `go`, are English unless they are the whole of a string.
const patterns = names.map((name) => (/^[a-z]{2}$/i.test(name) ? `'${name}'` : name.replace(/[.+]/g, '\\$&')));
const NAME = new RegExp(`(?<![a-z])(${patterns.join('|')})(?![a-z])`, 'gi');

/** A comment may cite a language as its reason. Code may not depend on one. */
function namesIn(path, source) {
  let code = source.replace(/^\s*(\/\/|\/?\*).*$/gm, '');
  for (const [paths, words] of ALLOWED) if (paths.test(path)) code = words ? code.replace(words, '') : '';
  return [code, code.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')].map((text) => text.match(NAME)).find(Boolean) ?? [];
}

test('sees a language in a string, and in the midst of a name', () => {
  expect(namesIn('a.ts', "if (id === 'go') go(); // Trust it")).toEqual(["'go'"]);
  expect(namesIn('a.ts', 'mayRunCSharp()')).toEqual(['CSharp']);
});

test("no code outside the languages' folders and the list names a language", () => {
  const list = (folder, options) =>
    readdirSync(new URL(folder, ROOT), options).map((name) => `${folder}/${name.replaceAll('\\', '/')}`);
  const sources = [...list('apps'), ...list('packages')]
    .flatMap((folder) => list(`${folder}/src`, { recursive: true }))
    .filter((path) => /(?<!\.test)\.tsx?$/.test(path));
  expect(sources.length).toBeGreaterThan(100);
  const found = sources.flatMap((path) =>
    namesIn(path, readFileSync(new URL(path, ROOT), 'utf8')).map((name) => `${path}: ${name}`),
  );
  expect(found).toEqual([]);
});
