// The manual's tables that are made from the code. `npm run docs` writes them anew.
import { join } from 'node:path';
import { configJsonSchema } from '@perfbot/config';
import { expect, test } from 'vitest';
import { createProgram } from '../../apps/cli/src/program.js';
import { ROOT, textOf } from './manual.js';

const code = (text) => `\`${text}\``;
const sentence = (text) => text.replace(/^./, (first) => first.toUpperCase());
/** Flags, variables and paths in a description are set as code. */
const prose = (text) =>
  text.replace(
    /`[^`]*`|(?<=^|\s)(--?[a-z][\w-]*|\$?[A-Z]+_[A-Z_]+|\$PORT|[*?]|#\[bench]|_test\.go|\.?[\w.-]*\/[\w/.]*\w)/g,
    (word) => (word.startsWith('`') ? word : code(word)),
  );
const table = (...rows) =>
  [rows[0], rows[0].map(() => '---'), ...rows.slice(1)]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');

function expectPage(page, name, sections) {
  const text = textOf(page).replace(
    new RegExp(`(<!-- generated: ${name} -->).*?(<!-- end -->)`, 's'),
    (_, start, end) => [start, ...sections, end].join('\n\n'),
  );
  expect(text).toContain(sections[0]);
  return expect(text, 'Run `npm run docs`').toMatchFileSnapshot(join(ROOT, page));
}

function commandSections(command, name) {
  if (command.commands.length > 0)
    return command.commands.flatMap((inner) => commandSections(inner, `${name} ${inner.name()}`));
  const help = command.createHelp();
  const rows = [
    ...command.registeredArguments
      .filter((one) => one.description)
      .map((one) => [one.name().toUpperCase(), one.description]),
    ...command.options.map((one) => [one.flags, help.optionDescription(one).replaceAll('"', '`')]),
  ].map(([term, meaning]) => [code(term), sentence(prose(meaning))]);
  return [
    `## ${code(name)}`,
    `    ${name} ${command.usage()}`,
    `${sentence(prose(command.description()))}.`,
    ...(rows.length > 0 ? [table(['Argument', 'Meaning'], ...rows)] : []),
  ];
}

test('the commands and their flags', () =>
  expectPage('docs/cli.md', 'commands', commandSections(createProgram({}), 'perfbot')));

/** Each key's path and description. The entries of a list have the list's path. */
function* keysOf(schema, path) {
  for (const one of [...(schema.anyOf ?? []), schema.items ?? []].flat()) yield* keysOf(one, path);
  if (typeof schema.additionalProperties === 'object') yield* keysOf(schema.additionalProperties, `${path}NAME.`);
  for (const [key, value] of Object.entries(schema.properties ?? {})) {
    yield [path + key, value.description ?? value.anyOf?.find((one) => one.description)?.description];
    yield* keysOf(value, `${path}${key}.`);
  }
}

const SECTIONS = {
  'The file': '',
  'A suite': 'suites.NAME.',
  Triggers: 'suites.NAME.on.',
  'A benchmark': 'suites.NAME.benchmarks.',
  'A metric': 'suites.NAME.benchmarks.metrics.NAME.',
  'A service': 'suites.NAME.benchmarks.service.',
  History: 'history.',
};
/** Their own descriptions say which of the other keys they take. */
const REPEATED =
  /\.(variants|service\.ready|architectures)\.|\.(requests\.NAME\.(concurrency|rate)|areas\.(labels|mention))$/;

test("the configuration's keys", () => {
  const keys = [...new Map(keysOf(configJsonSchema(), ''))].filter(
    ([path, meaning]) => meaning && !REPEATED.test(path),
  );
  const sectionOf = (path) => Object.values(SECTIONS).findLast((start) => path.startsWith(start));
  const sections = Object.entries(SECTIONS).flatMap(([title, start]) => [
    `## ${title}`,
    ...(start ? [`Under ${code(start.slice(0, -1))}:`] : []),
    table(
      ['Key', 'Meaning'],
      ...keys
        .filter(([path]) => sectionOf(path) === start)
        .map(([path, meaning]) => [code(path.slice(start.length)), prose(meaning)]),
    ),
  ]);
  return expectPage('docs/configuration.md', 'keys', sections);
});
