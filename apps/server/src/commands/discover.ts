import type { Command } from '@perfbot/command';
import { suiteNames } from '@perfbot/config';
import { withDiscoveredSuites } from '@perfbot/discovery';
import type { RepositoryReader } from '@perfbot/github';
import type { Side } from '@perfbot/results';
import { decodeConfig, type RepositoryConfig } from '../config/repository-config.js';
import type { Context } from '../context.js';
import { discoveredNote, noBenchmarks, partlySearched } from '../words/suites.js';
import { wantsSuites } from './choose-legs.js';
import { Refusal } from './refusal.js';

const PLAIN_FILE = /^100/;

/** Where a command wants suites and none is configured, the head's own benchmarks become the suites. */
export async function withDiscovery(
  { settings }: Context,
  reader: RepositoryReader,
  command: Command,
  written: RepositoryConfig,
  sides: Side[],
): Promise<{ config: RepositoryConfig; notes: string[] }> {
  const head = sides.at(-1)?.commit;
  if (!head || !wantsSuites(command) || suiteNames(written.config).length > 0) return { config: written, notes: [] };

  const { entries, isComplete } = await reader.files(head);
  const text = await withDiscoveredSuites(written.text, {
    paths: [...entries].filter(([, { mode }]) => PLAIN_FILE.test(mode)).map(([path]) => path),
    async read(path) {
      const file = await reader.file(path, head);
      return file === null || file === 'unreadable' ? null : file.text;
    },
  });
  const caveats = isComplete ? [] : [partlySearched()];
  if (text === null) throw new Refusal([noBenchmarks(settings.name, written.place), ...caveats].join('\n\n'));
  return { config: decodeConfig(written.place, { text }), notes: [discoveredNote(), ...caveats] };
}
