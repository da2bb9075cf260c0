// The kinds of value that the configuration is made of. Each message follows a key's path, and suggests the fix.
import { nearest } from '@perfbot/command';
import { z } from 'zod';

export function didYouMean(word: string, known: readonly string[]): string {
  const meant = nearest(word, known);
  return meant === undefined ? '' : `Did you mean ${meant}? `;
}

/** What to write in place of a key that perfbot doesn't have. */
export type Advice = Record<string, string>;

export function unknownKey(key: string, known: readonly string[], advice: Advice): string {
  if (Object.hasOwn(advice, key)) return `unknown key. ${advice[key]}`;
  return `unknown key. ${didYouMean(key, known)}The keys here are ${known.join(', ')}`;
}

export function keys<Shape extends z.ZodRawShape>(
  shape: Shape,
  advice: Advice = {},
): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? unknownKey(issue.keys[0] ?? '', known, advice)
        : `expected keys with values, such as ${known[0]}`,
  });
}

export type Mistake = [path: PropertyKey[], message: string];

/** For a schema's `check`. */
export function refusing<Value>(mistakesIn: (value: Value) => Iterable<Mistake>): z.core.CheckFn<Value> {
  return ({ value, issues }) => {
    for (const [path, message] of mistakesIn(value)) issues.push({ code: 'custom', input: value, path, message });
  };
}

export function oneOf<const Words extends readonly string[]>(words: Words): z.ZodEnum<{ [W in Words[number]]: W }> {
  const choice = words.length === 2 ? words.join(' or ') : `one of ${words.join(', ')}`;
  const error = ({ input }: { input?: unknown }): string =>
    `${didYouMean(String(input), words)}expected ${words.length === 1 ? words[0] : choice}`.replace('? e', '? E');
  return z.enum(words, { error });
}

/** YAML reads an unquoted `22` or `true` as something else, although the writer meant the text. */
const scalar = z
  .union([z.string(), z.number(), z.boolean()], 'expected text')
  .transform(String)
  .refine(
    (value) => !/\$\{\{\s*[\w(!']/.test(value),
    "a workflow's expression is not filled in here, and there are no secrets. Write the value, or declare it under params and use $NAME in a command",
  );

export const text = scalar.refine((value) => value !== '' && !value.includes('\0'), 'expected text');

export function matching(pattern: RegExp, expected: string): typeof text {
  return text.refine((value) => pattern.test(value), `expected ${expected}`);
}

/** One value stands for a list of one. */
export function listOf<Value>(item: z.ZodType<Value>, expected: string): z.ZodType<Value[]> {
  return z.union([z.array(item), item.transform((one) => [one])], `expected ${expected}`);
}

export const list = listOf(text, 'text, or a list of texts');

/** A step of a workflow is the likeliest thing to stand in a command's place. */
const AS_A_COMMAND = 'the command itself, as in - make, with no run, name or uses';

export const commands = listOf(z.union([text, z.never()], `expected ${AS_A_COMMAND}`), AS_A_COMMAND);

export const path = text
  .refine(
    (value) => !/^!?\/|(^!?|\/)\.\.(\/|$)|[\n\\]/.test(value),
    'expected a path inside the repository, with / between folders',
  )
  .transform((value) => value.replace(/^(!?)(\.\/)+/, '$1'));

export const repositoryName = matching(
  /^(\.\.|[A-Za-z\d][\w.-]*)\/(?!\.\.?$)[\w.-]+$/,
  'owner/name, or ../name for one beside this one',
);

export const paths = listOf(path, 'a path, or a list of paths');

/** Values by a name of the writer's choice. */
export function named<Value>(value: z.ZodType<Value>, key = NAME, example?: string): z.ZodType<Record<string, Value>> {
  const expected = `expected names with values${example ? `, as in ${example}` : ''}`;
  return z.record(z.string().regex(key.pattern), value, {
    error: (issue) => (issue.code === 'invalid_key' ? `expected ${key.expected}` : expected),
  });
}

export const NAME = {
  pattern: /^[A-Za-z\d][\w.+-]{0,63}$/,
  expected: 'a name of up to 64 letters, digits, dots, dashes and underscores',
};

export const variables = named(
  scalar.nullable().transform((value) => value ?? ''),
  {
    pattern: /^(?!__proto__$)[A-Za-z_]\w{0,99}$/,
    expected: "a variable's name, of letters, digits and underscores",
  },
  '{ LEVEL: 9 }',
);

/** As a share: 5% is 0.05. */
export const percentage = matching(/^\d{1,3}([.,]\d+)? ?%$/, 'a percentage such as 5%').transform(
  (value) => Number.parseFloat(value.replace(',', '.')) / 100,
);

export function count(least: number, most: number): z.ZodNumber {
  const expected = `expected a whole number from ${least} to ${most}`;
  return z.number(expected).int(expected).min(least, expected).max(most, expected);
}

export const flag = z.boolean('expected true or false');

export const pattern = text.check(({ value, issues }) => {
  try {
    new RegExp(value);
  } catch (error) {
    issues.push({ code: 'custom', input: value, message: (error as Error).message.replace(/^I/, 'i') });
  }
});
