import { InputError } from '@perfbot/contracts';
import { type ReadHistoryOptions, readHistory } from '@perfbot/history/import-export';
import { spellControls } from '../read/render-reading.js';
import type { Environment } from '../settings/environment.js';
import { readFile } from './read-file.js';
import { withRepository } from './with-repository.js';

interface Flags extends ReadHistoryOptions {
  repo?: string;
  branch?: string;
}

/** Points in one transaction. A running server waits for each to end, and gives up after five seconds. */
const BATCH = 50_000;

export async function importHistory(file: string, flags: Flags, env: Environment): Promise<void> {
  for (const flag of ['branch', 'suite', 'machine'] as const) {
    if (flags[flag]?.trim() === '') throw new InputError(`--${flag} needs a name.`);
  }
  const { commits, series: all, warnings } = await readFile(file, (text) => readHistory(text, flags));
  for (const warning of warnings) console.error(spellControls(`Warning: ${warning}`));
  const series = all.filter(({ values }) => values.some((value) => value !== null));

  const said = withRepository(env, flags.repo, (store, { id, owner, name, defaultBranch }) => {
    const branch = flags.branch ?? defaultBranch;
    const total = { stored: 0, measured: 0 };
    const size = Math.ceil(BATCH / commits.length);
    for (let start = 0; start < series.length; start += size) {
      // The server asks for its turn only every tenth of a second.
      if (start > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 120);
      const { stored, measured } = store.importHistory(id, {
        branch,
        commits,
        series: series.slice(start, start + size),
      });
      total.stored += stored;
      total.measured += measured;
    }
    const count = (number: number): string => `${number.toLocaleString('en')} ${number === 1 ? 'result' : 'results'}`;
    const imported = `Imported ${count(total.stored)} of ${series.length} series into ${branch} of ${owner}/${name}.`;
    return total.measured > 0
      ? `${imported} Left out ${count(total.measured)} that this server has measured itself.`
      : imported;
  });
  console.log(spellControls(said));
}
