import { splitCodeBlocks } from './code-blocks.js';
import type { Snippet } from './command.js';
import { definesBenchmark, detectLanguage, languageOfTag } from './language.js';
import { LIMITS } from './limits.js';
import { looseCode } from './loose-code.js';
import { refuseOverLimit } from './refusal.js';

/** Nothing shorter than `let a=1` can be told from prose. */
const SHORTEST_RECOGNISED = 7;
/** Text that turns from prose to code more often than this is a log, and each turn costs time. */
const MOST_LOOSE_STRETCHES = 200;

/** The first code block in a supported language, or else code that was pasted with no fence. */
export function findSnippet(text: string): Snippet | null {
  const { blocks, between } = splitCodeBlocks(text);
  for (const { tag, code } of blocks.slice(0, LIMITS.codeBlocks)) {
    const snippet = tag === '' ? recognise(code) : tagged(tag, code);
    if (snippet) return snippet;
  }
  refuseOverLimit(blocks.length, LIMITS.codeBlocks, 'code blocks', 'Put the snippet first.');
  return findLooseSnippet(between);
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

function tagged(tag: string, code: string): Snippet | null {
  const language = languageOfTag(tag);
  return language && code.trim() !== '' ? { language, code } : null;
}

function recognise(code: string): Snippet | null {
  const language = code.length >= SHORTEST_RECOGNISED && detectLanguage(code);
  return language ? { language, code } : null;
}

/** Four spaces before every line are Markdown's other way to mark a code block, not part of the code. */
function withoutBlockIndent(code: string): string {
  const lines = code.split('\n');
  const indent = /^(?: {4}|\t)/;
  if (!lines.every((line) => indent.test(line) || line.trim() === '')) return code;
  return lines.map((line) => line.replace(indent, '')).join('\n');
}
