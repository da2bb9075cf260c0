import type { Report } from '@perfbot/contracts';
import { formatCount, listOf } from './english.js';
import type { Fact, Quoting } from './quoting.js';

const MAX_LISTED = 10;

/** What the suite ran with, where that is more than its name. */
export function suiteFacts({ suite, comparisons }: Report, { name }: Quoting): Fact[] {
  if (!suite) return [];
  const { params, source, sharedFiles } = suite;
  const head = name(comparisons.at(-1)?.head.label ?? '');
  const changed = listOf(sharedFiles, name, MAX_LISTED);
  return [
    { label: 'Params', text: listOf(Object.entries(params), ([key, value]) => name(`${key}=${value}`), MAX_LISTED) },
    { label: 'Source', text: source ? `${name(source.repository)} at ${name(source.commit.slice(0, 7))}` : '' },
    { label: 'Shared', text: changed && `every side ran ${head}'s copy of the changed benchmark files: ${changed}` },
  ];
}

/** A sentence for each log that was compared, those with changes first. */
export function logSentences({ comparisons }: Report, { name }: Quoting): string[] {
  return comparisons
    .flatMap(({ head, logs }) =>
      logs.map((log) => ({ ...log, at: comparisons.length > 1 ? ` at ${name(head.label)}` : '' })),
    )
    .sort((a, b) => Math.sign(b.added + b.removed) - Math.sign(a.added + a.removed))
    .map(({ name: log, at, added, removed, unchanged, file }) => {
      const [plus, minus, rest] = [added, removed, unchanged].map(formatCount);
      const counts =
        added + removed === 0
          ? `the same ${rest} line${unchanged === 1 ? '' : 's'} on both sides`
          : `${plus} line${added === 1 ? '' : 's'} added, ${minus} removed, ${rest} unchanged (${name(file)} in the zip)`;
      return `Log ${name(log)}${at}: ${counts}.`;
    });
}
