import { ACTIONS } from './command.js';
import { HARNESS_OPTIONS } from './harness-options.js';
import { nearest } from './nearest.js';
import { OPTION_SPELLINGS } from './options.js';
import { codeSpan, Refusal } from './refusal.js';
import { TAG_SPELLINGS } from './tags.js';
import { formatTarget, targetParts } from './target.js';
import type { Keyword } from './word-reader.js';

const SAMPLE_RELEASES = ['ubuntu2404', 'ubuntu2204', 'debian12', 'alpine320'];
const MOST_PARTS_MENDED = 6;

/** Names the word, and what was probably meant. */
export function unknownWord({ typed, name, dashes }: Keyword, extraTags: readonly string[]): Refusal {
  const unknown = `${codeSpan(typed)} is not a known action, target or option.`;
  const option = optionForValue(name);
  if (option) return new Refusal(`${unknown} Did you mean ${codeSpan(`${option} ${typed.replace(/^-*(pr)?/i, '')}`)}?`);

  const tags = [...TAG_SPELLINGS, ...extraTags, ...SAMPLE_RELEASES];
  const word = nearest(name, [
    ...tags.map((tag) => `-${tag}`),
    ...ACTIONS,
    ...OPTION_SPELLINGS.filter((spelling) => spelling !== '-f'),
    ...HARNESS_OPTIONS.filter(({ takes }) => takes !== 'path').map(({ spelling }) => spelling),
  ]);
  const target = nearestTarget(name, tags, extraTags);
  const { candidate, edits } = target && target.edits < word.edits ? target : word;
  if (edits <= Math.max(1, name.length / 4)) return new Refusal(`${unknown} Did you mean ${codeSpan(candidate)}?`);

  const advice = dashes === 0 ? 'Prose goes on the lines below the command.' : '`help` lists them all.';
  return new Refusal(`${unknown} The nearest is ${codeSpan(candidate)}. ${advice}`);
}

/** The option that a stray value belongs to. */
function optionForValue(name: string): string | undefined {
  if (/^(?:#|pr)?\d{1,6}$/.test(name)) return '-pr';
  if (/^[0-9a-f]{7,40}$/.test(name)) return '-commit';
  return /^\*[\w.]+\*?$|^[\w.]+\*$/.test(name) ? '--filter' : undefined;
}

/** Mends each part of a joined target, also one that was joined with something other than `_`. */
function nearestTarget(
  name: string,
  tags: readonly string[],
  extraTags: readonly string[],
): { candidate: string; edits: number } | undefined {
  const parts = targetParts(name, extraTags).flatMap((part) =>
    part.tag || nearest(part.typed, extraTags).edits <= 2
      ? [part]
      : targetParts(part.typed.replace(/[-+/]/g, '_'), extraTags),
  );
  const named = parts.filter(({ typed }) => typed !== '');
  if (named.length === 0 || named.length > MOST_PARTS_MENDED) return undefined;
  const mended = named.map(({ typed, tag }) => (tag ? { candidate: typed, edits: 0 } : nearest(typed, tags)));
  return {
    candidate: `-${formatTarget(mended.map(({ candidate }) => candidate))}`,
    edits: mended.reduce((sum, { edits }) => sum + edits, 0),
  };
}
