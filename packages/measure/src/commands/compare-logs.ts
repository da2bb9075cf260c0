import { FormatError } from '@perfbot/formats';
import { StepError } from '@perfbot/harness';
import { fileName } from '../file-name.js';
import type { Findings } from '../trial.js';
import { cleanLog, diffLogs, type Named, textOf } from './log-diff.js';
import type { Player } from './player.js';
import type { Way } from './variants.js';

/** Right after a variant's first round, since the next variant may write the same files. */
export async function compareLogs(way: Way, players: Player[], findings: Findings): Promise<void> {
  for (const [key, spec] of Object.entries(way.logs)) {
    const name = way.name ? `${way.name}: ${key}` : key;
    const folder = `log-diffs/${fileName(name)}`;
    const sides: Named[] = [];
    for (const player of players) {
      const { label } = player.stage.side;
      try {
        const text = await player.readLog(way, spec.file);
        if (text === null) throw new StepError(`There is no ${spec.file}.`);
        const lines = cleanLog(text, spec);
        sides.push({ label, lines });
        findings.files[`${folder}/${fileName(label)}.txt`] = textOf(lines);
      } catch (error) {
        if (!(error instanceof StepError || error instanceof FormatError)) throw error;
        findings.warnings.push(`The log ${name} of ${label} is not compared. ${error.message}`);
      }
    }
    const [base, head] = sides;
    if (!base || !head) continue;
    const { diff, ...counts } = diffLogs(base, head);
    const file = `${folder}/${fileName(head.label)}.diff`;
    findings.files[file] = diff;
    findings.logs.push({ name, ...counts, file });
  }
}
