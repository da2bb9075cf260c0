import { anyOf, SNIPPET_LANGUAGES, type SnippetLanguage, SYNTAXES, snippetLanguage } from '@perfbot/harnesses/syntaxes';
import { withoutLiterals } from './literals.js';
import { nearest } from './nearest.js';

/** Signs look at the start of a statement, so the rest of a long line only costs time. */
const LONGEST_LINE = 300;
const IDS = SNIPPET_LANGUAGES.map(({ id }) => id);

const LOG_OR_DIFF = anyOf(
  /^(?:diff --git |@@ -\d|\$ [a-z])/,
  /^at [\w$.<>]{1,200} ?\(/,
  /^(?:Unhandled exception|Uncaught |[\w.]{0,60}(?:Error|Exception): [A-Za-z]+ [a-z"])/,
  /\berror (?:CS|TS)\d{4}:/,
);

/** The language that a fence's tag names, such as `cs`, `{.js}` or `ts:bench.ts`. */
export function languageOfTag(tag: string): SnippetLanguage | undefined {
  const name = /^(?:\{?\.?|language-)([a-z][a-z\d#+-]*)(?:$|[,:{}])/.exec(tag.toLowerCase())?.[1] ?? '';
  return SNIPPET_LANGUAGES.find(({ tags }) => tags.includes(name));
}

/** The language that a tag such as `javscript` is a slip for. */
export function languageOfMistypedTag(tag: string): SnippetLanguage | undefined {
  const meant = snippetLanguage(nearest(tag, IDS));
  return meant?.lookalikes?.test(tag) ? undefined : meant;
}

/** The language of untagged code. A log, a diff, prose or a language that has no snippets has none. */
export function detectLanguage(code: string): SnippetLanguage | undefined {
  const bare = bareCode(code);
  if (LOG_OR_DIFF.test(bare)) return undefined;
  const syntax = SYNTAXES.findLast(({ benchmarkSign, codeSign }) => benchmarkSign?.test(bare) || codeSign?.test(bare));
  if (syntax?.needsBenchmarkSign && !syntax.benchmarkSign?.test(bare)) return undefined;
  return SNIPPET_LANGUAGES.findLast((one) => one.syntax === syntax && (one.sign?.test(bare) ?? true));
}

export function definesBenchmark(code: string): boolean {
  const bare = bareCode(code);
  return SYNTAXES.some(({ snippets, benchmarkSign }) => snippets && benchmarkSign?.test(bare));
}

/** The name of the language, for a benchmark that can't be a snippet. */
export function otherBenchmarkLanguage(code: string): string | undefined {
  const bare = bareCode(code);
  if (LOG_OR_DIFF.test(bare)) return undefined;
  return SYNTAXES.find(({ snippets, benchmarkSign }) => !snippets && benchmarkSign?.test(bare))?.name;
}

function bareCode(code: string): string {
  return withoutLiterals(code)
    .replace(/(?:[^\S\n]|\p{Cf})+/gu, ' ')
    .split('\n')
    .map((line) => line.trim().slice(0, LONGEST_LINE))
    .filter(Boolean)
    .join('\n');
}
