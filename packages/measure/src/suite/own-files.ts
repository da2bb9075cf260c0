import type { Report, Result } from '@perfbot/results';
import type { Stage } from '../stage.js';
import type { Cast, Findings, Trial } from '../trial.js';
import { prefixOf } from './benchmark-files.js';
import { recordOwnFiles } from './shared-files.js';

/** What fails only on a side that has another commit's benchmark files is measured again with that side's own. */
export async function withOwnFilesIfNeeded(
  trial: Trial,
  measure: (cast: Cast) => Promise<Findings>,
  report: Report,
): Promise<Findings> {
  const findings = await measure(trial.cast);
  const [base, head] = trial.cast;
  const hasFailedOnBase = ({ failure }: Result): boolean =>
    failure?.sides.length === 1 && failure.sides[0] === base?.stage.side && failure.code !== 'machine';
  const own = head && findings.results.some(hasFailedOnBase) && (await base?.stage.withOwnFiles?.());
  if (!own) return findings;

  const again = await measure([{ role: 'base', stage: own }, head]);
  const failed = new Set(findings.results.filter(hasFailedOnBase).map(({ name }) => name));
  const warning = `The new benchmark fails on ${own.side.label}, which ran its own instead. A change may be the benchmark's.`;
  const mended = again.results
    .filter(({ name }) => failed.has(name))
    .map((row) => (row.verdict === 'added' ? row : { ...row, warnings: [...row.warnings, warning] }));
  if (mended.some((row) => row.base !== null)) recordOwnFiles(report, filesBehind(trial, head.stage, report));
  const sound = findings.results.filter(({ name }) => !failed.has(name));
  if (sound.length === 0) return { ...again, results: mended };
  return { ...findings, results: [...sound, ...mended], rounds: [...findings.rounds, ...again.rounds] };
}

/** The changed files that a trial may have run: all but those that hold other benchmarks. */
function filesBehind({ name }: Trial, { benchmarkFiles }: Stage, { suite }: Report): string[] {
  const isOfOthers = (path: string): boolean =>
    benchmarkFiles.some((file) => file.path === path) && name !== path && !name.startsWith(prefixOf(path));
  return (suite?.sharedFiles ?? []).filter((path) => !isOfOthers(path));
}
