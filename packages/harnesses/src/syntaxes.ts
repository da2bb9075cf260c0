// `@perfbot/harnesses/syntaxes`: the part of the list that is cheap to load.
import { loadSyntaxes } from './list.js';

export { anyOf, type HarnessOption } from './syntax.js';

export const SYNTAXES = await loadSyntaxes();

export const SNIPPET_LANGUAGES = SYNTAXES.flatMap(
  (syntax) => syntax.snippets?.map((one) => ({ ...one, syntax })) ?? [],
);
export type SnippetLanguage = (typeof SNIPPET_LANGUAGES)[number];

export const snippetLanguage = (id: string | undefined): SnippetLanguage | undefined =>
  SNIPPET_LANGUAGES.find((one) => one.id === id);

export const HARNESS_OPTIONS = SYNTAXES.flatMap((syntax) => syntax.options?.map((one) => ({ ...one, syntax })) ?? []);

/** As a job's zip names it. */
export const snippetFileOf = ({ snippet }: { snippet: { language: string } | null }): string | null =>
  snippet && `snippet${snippetLanguage(snippet.language)?.extensions[0] ?? '.txt'}`;

/** `a, b or c`, each once. `Intl.ListFormat` would add some 15 ms to every start. */
export const listed = (words: readonly string[], conjunction = 'or'): string =>
  [...new Set(words)].join(', ').replace(/, (?!.*, )/, ` ${conjunction} `);
