import { readArguments } from './arguments.js';
import type { Action, Command } from './command.js';
import { LIMITS } from './limits.js';
import { findMentions, mayMention } from './mentions.js';
import { findPhrases, type Phrase } from './phrases.js';
import { Refusal, refuseOverLimit } from './refusal.js';
import { findSnippet } from './snippet.js';
import { splitWords } from './words.js';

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
    const line = phraseLines
      .map((one) => one.arguments)
      .join(' ')
      .trim();
    const command = readArguments(splitWords(line).words, { ...context, hasSnippet: false });
    command.suites = [...new Set([...phraseLines.flatMap(({ suites }) => suites), ...command.suites])];
    return { kind: 'command', command, line, unreadCommands: 0 };
  }

  const [restOfLine = ''] = text.slice(start).split('\n', 1);
  const { words, length } = splitWords(restOfLine.trimEnd());
  const snippet = findSnippet(text.slice(start + length));
  const command = readArguments(words, { ...context, hasSnippet: snippet !== null });
  if (snippet && ACTIONS_WITH_SNIPPET.includes(command.action)) {
    const fix = 'Shorten it, or make it a suite of the repository.';
    refuseOverLimit(countCharacters(snippet.code), LIMITS.snippetSize, 'characters in the snippet', fix);
    command.snippet = snippet;
  }
  const unreadCommands = others.length + phraseLines.length;
  return { kind: 'command', command, line: restOfLine.slice(0, length).trim(), unreadCommands };
}

/** As GitHub counts them: an emoji is one, not two. */
function countCharacters(text: string): number {
  return text.replace(/[\ud800-\udbff][\udc00-\udfff]/g, '.').length;
}
