import { tagSchema } from '@perfbot/contracts/worker';
import { parseComment } from './parse-comment.js';

/** The tags of a target that was written outside a comment, read as a comment would be. Null for any other word. */
export function parseTarget(word: string, extraTags: readonly string[]): string[] | null {
  if (!/^[\w.-]+$/.test(word)) return null;
  const parsed = parseComment(`@perfbot ${word}`, { extraTags });
  return parsed.kind === 'command' ? (parsed.command.targets[0] ?? null) : null;
}

/** As `parseTarget`, where a tag that perfbot doesn't know is the operator's own. */
export function parseOperatorTarget(word: string): string[] | null {
  const pieces = word.toLowerCase().replace(/^-+/, '').split('_');
  const ownTags = pieces.filter((piece) => parseTarget(piece, []) === null);
  const tags = parseTarget(word, ownTags);
  return tags?.every((tag) => tagSchema.safeParse(tag).success) ? tags : null;
}
