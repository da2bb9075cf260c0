import { fileName, StepError } from '@perfbot/contracts';
import { FormatError } from '@perfbot/formats';
import type { TrialResult } from '../trial-result.js';
import type { CommandRunner } from './command-runner.js';
import { cleanLog, diffLogs, type Named, textOf } from './log-diff.js';
import type { CommandVariant } from './variants.js';

/** Right after a variant's first round, since the next variant may write the same files. */
export async function compareLogs(
  variant: CommandVariant,
  runners: CommandRunner[],
  found: TrialResult,
): Promise<void> {
  for (const [key, spec] of Object.entries(variant.logs)) {
    const name = variant.name ? `${variant.name}: ${key}` : key;
    const folder = `log-diffs/${fileName(name)}`;
    const sides: Named[] = [];
    for (const runner of runners) {
      const { label } = runner.built.side;
      try {
        const text = await runner.readLog(variant, spec.file);
        if (text === null) throw new StepError(`There is no ${spec.file}.`);
        const lines = cleanLog(text, spec);
        sides.push({ label, lines });
        found.files[`${folder}/${fileName(label)}.txt`] = textOf(lines);
      } catch (error) {
        if (!(error instanceof StepError || error instanceof FormatError)) throw error;
        found.warnings.push(`The log ${name} of ${label} is not compared. ${error.message}`);
      }
    }
    const [base, head] = sides;
    if (!base || !head) continue;
    const { diff, ...counts } = diffLogs(base, head);
    const file = `${folder}/${fileName(head.label)}.diff`;
    found.files[file] = diff;
    found.logs.push({ name, ...counts, file });
  }
}
