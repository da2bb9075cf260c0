import { splitCodeBlocks } from './code-blocks.js';
import type { Snippet } from './command.js';
import { definesBenchmark, detectLanguage, languageOfTag } from './language.js';
import { looseCode } from './loose-code.js';

/** Nothing shorter than `let a=1` can be told from prose. */
const SHORTEST_RECOGNISED = 7;

/** The first code block in a supported language, or else code that was pasted with no fence. */
export function findSnippet(text: string): Snippet | null {
  const { blocks, between } = splitCodeBlocks(text);
  for (const { tag, code } of blocks) {
    const snippet = tag === '' ? recognise(code) : tagged(tag, code);
    if (snippet) return snippet;
  }

  let first: Snippet | null = null;
  for (const stretch of between) {
    for (const code of looseCode(stretch)) {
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
