import { HARNESS_OPTIONS, type HarnessOption, snippetLanguage } from '@perfbot/harnesses/syntaxes';
import { Refusal } from './refusal.js';
import { missingValue, refuseOptionLike, twoValues, wrongValue } from './values.js';
import type { WordReader } from './word-reader.js';

/** Those that a snippet in this language takes. With no language, it is those of every harness. */
export function harnessOptionsFor(language: string | undefined): readonly HarnessOption[] {
  return language === undefined ? HARNESS_OPTIONS : (snippetLanguage(language)?.syntax.options ?? []);
}

/** Each option's values, by its spelling. No value starts with a dash, so the flat list can be cut again. */
export function groupArguments(words: readonly string[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  let values: string[] = [];
  for (const word of words) {
    if (word.startsWith('--')) {
      values = [];
      groups.set(word, values);
    } else {
      values.push(word);
    }
  }
  return groups;
}

export function flattenArguments(groups: Iterable<[string, string[]]>): string[] {
  return [...groups].flatMap(([spelling, values]) => [spelling, ...values]);
}

/** The arguments so far and this option, which a harness wants to see only once. */
export function addHarnessOption(words: readonly string[], option: HarnessOption, reader: WordReader): string[] {
  const groups = groupArguments(words);
  const earlier = groups.get(option.spelling) ?? [];
  const values = [...new Set([...earlier, ...readValues(option, reader)])];
  const [one = '', other] = values;
  if (option.takes !== 'many' && other !== undefined) throw twoValues(option.spelling, one, other);
  return flattenArguments(groups.set(option.spelling, values));
}

export function isOneOf(choices: readonly string[], value: string): boolean {
  return choices.some((choice) => choice.toLowerCase() === value.toLowerCase());
}

function readValues(option: HarnessOption, reader: WordReader): string[] {
  const { spelling } = option;
  switch (option.takes) {
    case 'path':
      throw new Refusal(`\`${spelling}\` names a path on the worker, which a comment may not choose. Remove it.`);
    case 'nothing':
      if (reader.peek().toLowerCase() === 'true') reader.value();
      return [];
    case 'integer': {
      const value = reader.value();
      if (!value) throw missingValue(spelling, 'a whole number', '10');
      if (!/^\d{1,18}$/.test(value)) throw wrongValue(spelling, value, 'a whole number', '10');
      return [value];
    }
    default: {
      const { choices } = option;
      const values = option.takes === 'many' ? reader.list() : [reader.value() ?? ''].filter(Boolean);
      const what = choices.length > 0 ? `one of ${choices.join(', ')}` : 'a value';
      const example = choices[0] ?? 'VALUE';
      if (values.length === 0) throw missingValue(spelling, what, example);
      for (const value of values) {
        refuseOptionLike(spelling, value);
        if (choices.length > 0 && !isOneOf(choices, value)) throw wrongValue(spelling, value, what, example);
      }
      return values;
    }
  }
}
