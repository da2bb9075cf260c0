import { codeSpan, Refusal } from './refusal.js';
import { canonicalTag, traitsOf } from './tags.js';

export interface TargetPart {
  typed: string;
  /** Undefined when the part is no known tag. */
  tag: string | undefined;
}

export function formatTarget(tags: readonly string[]): string {
  return tags.join('_');
}

/** Cuts a word at its underscores, except those inside a tag such as `x86_64`. The longest tag wins. */
export function targetParts(word: string, extraTags: readonly string[]): TargetPart[] {
  const mostPieces = Math.max(2, ...extraTags.map((tag) => tag.split('_').length));
  const pieces = word.split('_');
  const parts: TargetPart[] = [];
  for (let start = 0; start < pieces.length; ) {
    let end = Math.min(start + mostPieces, pieces.length);
    while (end > start + 1 && !canonicalTag(pieces.slice(start, end).join('_'), extraTags)) end--;
    const typed = pieces.slice(start, end).join('_');
    parts.push({ typed, tag: canonicalTag(typed, extraTags) });
    start = end;
  }
  return parts;
}

/** The tags of a word in lower case, or null if it is not made of tags. */
export function readTarget(word: string, extraTags: readonly string[]): string[] | null {
  const tags = new Set<string>();
  for (const { tag } of targetParts(word, extraTags)) {
    if (tag === undefined) return null;
    tags.add(tag);
  }
  refuseContradiction(word, tags);
  return [...tags];
}

export function isSameTarget(one: readonly string[], other: readonly string[]): boolean {
  return one.length === other.length && one.every((tag) => other.includes(tag));
}

function refuseContradiction(word: string, tags: Iterable<string>): void {
  const claims = new Map<string, { value: string; tag: string }>();
  for (const tag of tags) {
    for (const [trait, value] of Object.entries(traitsOf(tag))) {
      const earlier = claims.get(trait);
      if (earlier && earlier.value !== value) {
        throw new Refusal(
          `No machine is both ${codeSpan(earlier.tag)} and ${codeSpan(tag)}, as ${codeSpan(`-${word}`)} asks. ` +
            `To run on each, give two targets: ${codeSpan(`-${earlier.tag} -${tag}`)}.`,
        );
      }
      claims.set(trait, { value, tag });
    }
  }
}
