import { parseComment } from './parse-comment.js';

/** The tags of a target that was written outside a comment, read as a comment would be. Null for any other word. */
export function parseTarget(word: string, extraTags: readonly string[]): string[] | null {
  if (!/^[\w.-]+$/.test(word)) return null;
  const parsed = parseComment(`@perfbot ${word}`, { extraTags });
  return parsed.kind === 'command' ? (parsed.command.targets[0] ?? null) : null;
}
