import { readArgumentLines, refuseStrayOptions } from './argument-lines.js';
import { asksForSuites, readArguments } from './arguments.js';
import { splitCodeBlocks } from './code-blocks.js';
import type { Action, Command } from './command.js';
import { LIMITS } from './limits.js';
import { findMentions, mayMention } from './mentions.js';
import { findPhrases, type Phrase } from './phrases.js';
import { Refusal, refuseOverLimit } from './refusal.js';
import { findSnippet, refusePassedOverBenchmark } from './snippet.js';

export interface ParseOptions {
  /** The name after the `@`: `perfbot` by default. */
  name?: string;
  /** Tags that the operator has given to workers. */
  extraTags?: readonly string[];
  /** The comment's repository, `owner/name`. With it, a link to another's pull request or commit is refused. */
  repository?: string;
  /** Those of the repository's suites. They count in a comment that has no other command. */
  phrases?: readonly Phrase[];
}

export type ParsedComment =
  | { kind: 'none' }
  | {
      kind: 'command';
      command: Command;
      /** The arguments as they were typed. */
      line: string;
      /** How many more commands the comment holds. Only the first is read. */
      unreadCommands: number;
    }
  | { kind: 'refusal'; error: string };

const ACTIONS_WITH_SNIPPET: readonly Action[] = ['run', 'rerun', 'bisect'];

/** What a comment asks for. Any text is answered, and quickly: a mistake is a refusal, not an exception. */
export function parseComment(body: string, options: ParseOptions = {}): ParsedComment {
  try {
    return readComment(body.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n'), options);
  } catch (error) {
    if (error instanceof Refusal) return { kind: 'refusal', error: error.message };
    throw error;
  }
}

function readComment(text: string, options: ParseOptions): ParsedComment {
  const { name = 'perfbot', extraTags = [], repository, phrases = [] } = options;
  if (!mayMention(text, name) && (phrases.length === 0 || countCharacters(text) > LIMITS.commentSize)) {
    return { kind: 'none' };
  }
  refuseOverLimit(countCharacters(text), LIMITS.commentSize, 'characters in the comment', 'Shorten it.');
  const context = { extraTags: extraTags.map((tag) => tag.toLowerCase()), repository };

  const lineOf = (position: number): number => text.lastIndexOf('\n', position - 1);
  const phraseLines = findPhrases(text, name, phrases);
  const taken = new Set(phraseLines.map(({ position }) => lineOf(position)));
  const [start, ...others] = findMentions(text, name).filter((position) => !taken.has(lineOf(position)));
  if (start === undefined) {
    if (phraseLines.length === 0) return { kind: 'none' };
    const parts = phraseLines.map(({ argumentsStart }) => readArgumentLines(text, argumentsStart, context));
    const command = readArguments(
      parts.flatMap(({ words }) => words),
      context,
    );
    command.suites = [...new Set([...phraseLines.flatMap(({ suites }) => suites), ...command.suites])];
    const line = parts.flatMap((part) => part.line || []).join(' ');
    return { kind: 'command', command, line, unreadCommands: 0 };
  }

  const { words, line, end } = readArgumentLines(text, start, context);
  const below = splitCodeBlocks(text.slice(end));
  const snippet = findSnippet(below);
  const command = readArguments(words, { ...context, language: snippet?.language });
  const unreadCommands = others.length + phraseLines.length;
  // Below another command, they may be that one's.
  if (unreadCommands === 0) refuseStrayOptions(below, snippet?.code ?? '', context);
  if (ACTIONS_WITH_SNIPPET.includes(command.action)) {
    if (!asksForSuites(words)) refusePassedOverBenchmark(below.blocks, snippet);
    const fix = 'Shorten it, or make it a suite of the repository.';
    refuseOverLimit(countCharacters(snippet?.code ?? ''), LIMITS.snippetSize, 'characters in the snippet', fix);
    command.snippet = snippet;
  }
  return { kind: 'command', command, line, unreadCommands };
}

/** As GitHub counts them: an emoji is one, not two. */
function countCharacters(text: string): number {
  return text.replace(/[\ud800-\udbff][\udc00-\udfff]/g, '.').length;
}
