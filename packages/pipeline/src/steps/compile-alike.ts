import { StepError } from '@perfbot/contracts';
import type { Notes } from '../notes.js';
import type { ListedSide } from './list-side.js';

/** Two compilers may make code of different speeds from one source. So where one side lacks its own, none uses it. */
export async function compileAlike(sides: ListedSide[]): Promise<Notes> {
  const plain = new Map<string, string>();
  for (const { side, benchmarkFiles } of sides)
    for (const { path, list, loadPlainly } of benchmarkFiles)
      if (!loadPlainly && !(list instanceof StepError)) plain.set(path, side.label);

  const warnings = new Set<string>();
  for (const { benchmarkFiles } of sides) {
    for (const [index, { path, ownHarness, loadPlainly }] of benchmarkFiles.entries()) {
      if (!loadPlainly || !plain.has(path) || ownHarness?.neededBecause) continue;
      benchmarkFiles[index] = await loadPlainly();
      // Whole launches have a warning of their own.
      if (benchmarkFiles[index].ownHarness?.neededBecause) continue;
      warnings.add(
        `No side used its configuration of ${ownHarness?.name}, because ${plain.get(path)} has none that works.`,
      );
    }
  }
  return { warnings: [...warnings] };
}
