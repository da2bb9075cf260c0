import type { HarnessOption } from '@perfbot/harnesses/syntaxes';
import { ACTIONS } from './command.js';
import { nearest } from './nearest.js';
import { OPTION_SPELLINGS } from './options.js';
import { codeSpan, Refusal } from './refusal.js';
import { TAG_SPELLINGS } from './tags.js';
import { formatTarget, targetParts } from './target.js';
import type { Keyword } from './word-reader.js';

interface Vocabulary {
  extraTags: readonly string[];
  harnessOptions: readonly HarnessOption[];
}

const SAMPLE_RELEASES = ['ubuntu2404', 'ubuntu2204', 'debian12', 'alpine320'];
const MOST_PARTS_MENDED = 6;
/** Without a dash, a shorter word is more likely English than a slip: `and` is not `amd`. */
const SHORTEST_SLIP_IN_PROSE = 5;

/** What other bots and tools call the same thing. */
const SYNONYMS = Object.entries({
  cancel: ['stop', 'abort', 'kill', 'halt', 'terminate', 'quit'],
  rerun: ['retry', 'again', 'redo', 'repeat', 'restart', 'retest'],
  run: ['bench', 'benchmark', 'measure', 'start'],
  status: ['queue', 'progress'],
  help: ['usage', 'commands'],
  '--envvars': ['env', 'environment'],
  '--filter': ['grep', 'only', 'match'],
});

/** Names the word, and what was probably meant if anything is near. */
export class UnknownWord extends Refusal {
  readonly meant: string | undefined;

  constructor(keyword: Keyword, vocabulary: Vocabulary) {
    const meant = probablyMeant(keyword, vocabulary);
    const advice = keyword.dashes === 0 ? 'Prose goes on the lines below the command.' : '`help` lists them all.';
    const fix = meant ? `Did you mean ${codeSpan(meant)}?` : advice;
    super(`${codeSpan(keyword.typed)} is not a known action, target or option. ${fix}`);
    this.meant = meant;
  }
}

function probablyMeant({ typed, name, dashes }: Keyword, vocabulary: Vocabulary): string | undefined {
  const option = optionForValue(name);
  if (option) return `${option} ${typed.replace(/^-*(pr)?/i, '')}`;
  const [synonym] = SYNONYMS.find(([, words]) => words.includes(name)) ?? [];
  if (synonym) return synonym;
  if (dashes === 0 && name.length < SHORTEST_SLIP_IN_PROSE) return nearest(name, ACTIONS);

  const { extraTags, harnessOptions } = vocabulary;
  const tags = [...TAG_SPELLINGS, ...extraTags, ...SAMPLE_RELEASES];
  const words = [
    ...tags.map((tag) => `-${tag}`),
    ...ACTIONS,
    ...OPTION_SPELLINGS.filter((spelling) => spelling !== '-f'),
    ...harnessOptions.filter(({ takes }) => takes !== 'path').map(({ spelling }) => spelling),
  ];
  return nearestJoinedTarget(name, tags, extraTags) ?? nearest(name, words);
}

/** The option that a stray value belongs to. */
function optionForValue(name: string): string | undefined {
  if (/^(?:#|pr)?\d{1,6}$/.test(name)) return '-pr';
  if (/^[0-9a-f]{7,40}$/.test(name)) return '-commit';
  return /^\*[\w.]+\*?$|^[\w.]+\*$/.test(name) ? '--filter' : undefined;
}

/** Mends each part of a joined target, also one that was joined with something other than `_`. */
function nearestJoinedTarget(name: string, tags: readonly string[], extraTags: readonly string[]): string | undefined {
  const parts = targetParts(name, extraTags)
    .flatMap((part) =>
      part.tag || nearest(part.typed, extraTags) ? [part] : targetParts(part.typed.replace(/[-+/]/g, '_'), extraTags),
    )
    .filter(({ typed }) => typed !== '');
  if (parts.length < 2 || parts.length > MOST_PARTS_MENDED) return undefined;
  const mended = parts.flatMap(({ typed, tag }) => (tag ? typed : (nearest(typed, tags) ?? [])));
  return mended.length === parts.length ? `-${formatTarget(mended)}` : undefined;
}
