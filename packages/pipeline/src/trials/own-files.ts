// A side that can't run the last commit's benchmark files runs its own.

import type { Result, Side } from '@perfbot/contracts';
import type { TrialResult } from '@perfbot/timing';
import type { Notes } from '../notes.js';
import { prefixOf } from '../steps/benchmark-files.js';
import type { ListedSide } from '../steps/list-side.js';
import type { Trial, TrialSide } from './trial.js';

const NAMED_IN_WARNING = 10;

export function ownFilesWarning({ label }: Side, paths: string[]): string {
  const more = paths.length > NAMED_IN_WARNING ? ` and ${paths.length - NAMED_IN_WARNING} more` : '';
  return `${label} can't load the new ${paths.slice(0, NAMED_IN_WARNING).join(', ')}${more}, and ran its own benchmarks instead. A change there may be the benchmark's.`;
}

/** What fails only on a side that has another commit's benchmark files is measured again with that side's own. */
export async function withOwnFilesIfNeeded(
  trial: Trial,
  measure: (sides: TrialSide[]) => Promise<TrialResult>,
  sharedFiles: string[],
): Promise<TrialResult & Notes> {
  const found = await measure(trial.sides);
  const [base, head] = trial.sides;
  const hasFailedOnBase = ({ failure }: Result): boolean =>
    failure?.sides.length === 1 && failure.sides[0] === base?.side && failure.code !== 'machine';
  const own = head && found.results.some(hasFailedOnBase) && (await base?.withOwnFiles?.());
  if (!own) return found;

  const again = await measure([{ ...own, role: 'base' }, head]);
  const failed = new Set(found.results.filter(hasFailedOnBase).map(({ name }) => name));
  const warning = `The new benchmark fails on ${own.side.label}, which ran its own instead. A change may be the benchmark's.`;
  const mended = again.results
    .filter(({ name }) => failed.has(name))
    .map((row) => (row.verdict === 'added' ? row : { ...row, warnings: [...row.warnings, warning] }));
  const unsharedFiles = mended.some((row) => row.base !== null) ? filesBehind(trial, head, sharedFiles) : [];
  const sound = found.results.filter(({ name }) => !failed.has(name));
  if (sound.length === 0) return { ...again, results: mended, unsharedFiles };
  return { ...found, results: [...sound, ...mended], rounds: [...found.rounds, ...again.rounds], unsharedFiles };
}

/** The changed files that a trial may have run: all but those that hold other benchmarks. */
function filesBehind({ name }: Trial, { benchmarkFiles }: ListedSide, sharedFiles: string[]): string[] {
  const isOfOthers = (path: string): boolean =>
    benchmarkFiles.some((file) => file.path === path) && name !== path && !name.startsWith(prefixOf(path));
  return sharedFiles.filter((path) => !isOfOthers(path));
}
