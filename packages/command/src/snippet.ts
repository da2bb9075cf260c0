import type { Snippet } from '@perfbot/contracts';
import { listed, SNIPPET_LANGUAGES, snippetLanguage } from '@perfbot/harnesses/syntaxes';
import type { CodeBlock, SplitText } from './code-blocks.js';
import {
  definesBenchmark,
  detectLanguage,
  languageOfMistypedTag,
  languageOfTag,
  otherBenchmarkLanguage,
} from './language.js';
import { LIMITS } from './limits.js';
import { looksLikeCode, looseCode } from './loose-code.js';
import { codeSpan, Refusal, refuseOverLimit } from './refusal.js';

/** Nothing shorter than `let a=1` can be told from prose. */
const SHORTEST_RECOGNISED = 7;
/** Text that turns from prose to code more often than this is a log, and each turn costs time. */
const MOST_LOOSE_STRETCHES = 200;
const LANGUAGE_NAMES = listed(SNIPPET_LANGUAGES.map(({ name }) => name).sort());
/** These show a change or a document, and never a benchmark to run. */
const QUOTING_TAG = /^(?:diff|patch|suggestion|markdown|md)\b/i;

/** The first code block in a supported language, or else code that was pasted with no fence. */
export function findSnippet({ blocks, between }: SplitText): Snippet | null {
  const [first, ...later] = blocks
    .slice(0, LIMITS.codeBlocks)
    .flatMap(({ tag, code }) => (tag === '' ? recognise(code) : tagged(tag, code)) ?? []);
  // Code that is only discussed must not take the place of a benchmark in another language.
  const isBenchmarkOfOther = ({ language, code }: Snippet): boolean =>
    snippetLanguage(language)?.syntax !== snippetLanguage(first?.language)?.syntax && definesBenchmark(code);
  if (first) return definesBenchmark(first.code) ? first : (later.find(isBenchmarkOfOther) ?? first);
  refuseOverLimit(blocks.length, LIMITS.codeBlocks, 'code blocks', 'Put the snippet first.');
  return findLooseSnippet(between) ?? findCodeSpan(between);
}

/** A benchmark that was passed over must not leave something else to run in its place. */
export function refusePassedOverBenchmark(blocks: readonly CodeBlock[], snippet: Snippet | null): void {
  if (snippet && definesBenchmark(snippet.code)) return;
  const orSuites = "To run the repository's suites, add `-suite`.";
  for (const { tag, code } of blocks.filter((block) => !QUOTING_TAG.test(block.tag))) {
    const other = snippet ? undefined : otherBenchmarkLanguage(code);
    if (other) throw new Refusal(`The code is a ${other} benchmark, and a snippet is ${LANGUAGE_NAMES}. ${orSuites}`);
    // A log may quote a benchmark's line, but doesn't begin with one.
    const isCandidate = tag !== '' && !tagged(tag, code) && looksLikeCode(code.trimStart().split('\n', 1)[0] ?? '');
    const language = isCandidate && definesBenchmark(code) && detectLanguage(code);
    if (!language) continue;
    throw new Refusal(
      `The block tagged ${codeSpan(tag)} holds a ${language.name} benchmark. ` +
        `To run it, tag it \`${language.id}\`.${snippet ? '' : ` ${orSuites}`}`,
    );
  }
}

function findLooseSnippet(texts: readonly string[]): Snippet | null {
  let first: Snippet | null = null;
  let tried = 0;
  for (const text of texts) {
    for (const code of looseCode(text)) {
      if (++tried > MOST_LOOSE_STRETCHES) return first;
      const snippet = recognise(withoutBlockIndent(code.trimEnd()));
      // A line of code quoted in the prose must not take the place of the benchmark below it.
      if (snippet && definesBenchmark(code)) return snippet;
      first ??= snippet;
    }
  }
  return first;
}

/** A line that is one code span, with a benchmark in it. */
function findCodeSpan(texts: readonly string[]): Snippet | null {
  const spans = texts.flatMap((text) => text.match(/(?<=^``?)[^`\n]+(?=``? *$)/gm) ?? []);
  const code = spans.slice(0, MOST_LOOSE_STRETCHES).find((span) => /=>|function/.test(span) && definesBenchmark(span));
  return code === undefined ? null : recognise(code);
}

function tagged(tag: string, code: string): Snippet | null {
  const language = languageOfTag(tag) ?? languageOfMistypedTag(tag);
  if (!language || code.trim() === '') return null;
  // Another language's benchmark under the tag can only be a slip. A dialect's can't be told so surely.
  const detected = definesBenchmark(code) ? detectLanguage(code) : undefined;
  return { language: (detected && detected.syntax !== language.syntax ? detected : language).id, code };
}

function recognise(code: string): Snippet | null {
  const language = code.length >= SHORTEST_RECOGNISED && detectLanguage(code);
  return language ? { language: language.id, code } : null;
}

/** Four spaces before every line are Markdown's other way to mark a code block, not part of the code. */
function withoutBlockIndent(code: string): string {
  const lines = code.split('\n');
  const indent = /^(?: {4}|\t)/;
  if (!lines.every((line) => indent.test(line) || line.trim() === '')) return code;
  return lines.map((line) => line.replace(indent, '')).join('\n');
}
