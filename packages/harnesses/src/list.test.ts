import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DEFAULT_LANGUAGE, LANGUAGES, SLICING_HARNESSES } from './index.js';
import { FOLDERS } from './list.js';
import { HARNESS_OPTIONS, listed, SNIPPET_LANGUAGES, SYNTAXES, snippetLanguage } from './syntaxes.js';

const here = (path) => new URL(path, import.meta.url);

test('every folder is listed', () => {
  const folders = readdirSync(here('.')).filter(
    (name) => !name.includes('.') && !['commands', 'common'].includes(name),
  );
  expect(folders.sort()).toEqual(FOLDERS.toSorted());
});

test.each(
  Object.entries({
    name: LANGUAGES.map(({ name }) => name),
    'snippet language': SNIPPET_LANGUAGES.map(({ id }) => id),
    tag: SNIPPET_LANGUAGES.flatMap(({ tags }) => tags),
    extension: SNIPPET_LANGUAGES.flatMap(({ extensions }) => extensions),
    option: HARNESS_OPTIONS.flatMap(({ spelling, letter }) => [spelling.toLowerCase(), letter ?? []].flat()),
    key: SLICING_HARNESSES.flatMap(({ entry, settings }) => [entry.key, settings?.key ?? []].flat()),
    runtime: SLICING_HARNESSES.flatMap(({ runtimes }) => runtimes),
    image: SLICING_HARNESSES.map(({ image }) => image.id),
    registry: LANGUAGES.flatMap(({ registry }) => registry?.id ?? []),
    variable: LANGUAGES.flatMap(({ harness, registry }) =>
      [harness?.image, registry].flatMap((one) => one?.variable ?? []),
    ),
    tool: LANGUAGES.flatMap(({ toolchain }) => toolchain.map(({ name }) => name)),
  }),
)('no %s is used twice', (_, all) => {
  expect(all.length).toBeGreaterThan(0);
  expect(all).toEqual([...new Set(all)]);
});

test('the first has a harness, and examples in its own language', async () => {
  const { harness, examples, snippets } = DEFAULT_LANGUAGE;
  expect(harness).toBeDefined();
  expect(snippets.find(({ id }) => id === examples.id).tags).toContain(examples.tag);
  const { snippet } = await examples.playground();
  for (const code of [examples.first, examples.noise, snippet])
    expect(code).toMatch(snippetLanguage(examples.id).syntax.benchmarkSign);
});

describe.each(FOLDERS.map((folder, index) => [folder, LANGUAGES[index], SYNTAXES[index]]))(
  '%s',
  (folder, language, syntax) => {
    const { harness, snippets = [], options = [] } = language;

    test('has a syntax that is cheap to load, and signs that keep no state', () => {
      expect(language).toMatchObject(syntax);
      expect(readFileSync(here(`${folder}/syntax.ts`), 'utf8').match(/from '.*'/g)).toEqual(["from '../syntax.js'"]);
      const signs = [syntax.benchmarkSign, syntax.codeSign, ...snippets.flatMap((one) => [one.sign, one.lookalikes])];
      expect(signs.filter((sign) => sign?.global || sign?.sticky || sign?.test(''))).toEqual([]);
    });

    test('finds no suite in an empty repository', async () => {
      const files = { paths: [], read: async () => null };
      expect((await language.discover?.(files)) ?? []).toEqual([]);
    });

    if (!harness) {
      test('has nothing that needs a harness', () => {
        expect([...snippets, ...options, ...(language.frameworks ?? [])]).toEqual([]);
      });
      return;
    }

    test('has a harness whose names can be typed, and whose files are there', () => {
      for (const [index, { id, tags, extensions, sign }] of snippets.entries()) {
        expect(tags).toContain(id);
        for (const tag of tags) expect(tag).toMatch(/^[a-z][a-z\d#+-]*$/);
        expect(extensions.join('')).toMatch(/^(\.[a-z\d+]+)+$/);
        expect(sign !== undefined, 'only a dialect has a sign').toBe(index > 0);
      }
      expect(harness.image.variable).toMatch(/^PERFBOT_\w+_IMAGE$/);
      expect(language.toolchain).toEqual(expect.arrayContaining(harness.toolchain));
      expect(Object.values(harness.files()).filter((path) => !existsSync(path))).toEqual([]);
    });
  },
);

test('lists words as a sentence does', () => {
  expect([listed(['a']), listed(['a', 'b', 'a']), listed(['a', 'b', 'c'], 'and')]).toEqual([
    'a',
    'a or b',
    'a, b and c',
  ]);
});

test.each(SLICING_HARNESSES)('the default image $image.name is an official one, and so can be pulled', (harness) => {
  const { image, toolchain } = harness;
  const tags = image.name.split(':')[1].match(/[\d.]+/g);
  expect(tags.flatMap(toolchain[0].images)).toContain(image.name);
});
