import type { Command } from '@perfbot/command';
import { suiteNames } from '@perfbot/config';
import type { Side } from '@perfbot/contracts';
import { forEachInTurns, type RepositoryReader } from '@perfbot/forge';
import type { Host } from '../host.js';
import { discoveredNote, noBenchmarks, partlySearched, scriptsNote } from '../messages/suites.js';
import { decodeConfigWith, type RepositoryConfig } from '../repository-config.js';
import { wantsSuites } from './choose-workloads.js';
import { Refusal } from './refusal.js';

const PLAIN_FILE = /^100/;

/** Where a command wants suites and none is configured, the head's own benchmarks become the suites. */
export async function withDiscovery(
  host: Host,
  reader: RepositoryReader,
  command: Command,
  written: RepositoryConfig,
  sides: Side[],
): Promise<{ config: RepositoryConfig; notes: string[] }> {
  const head = sides.at(-1)?.commit;
  if (!head || !wantsSuites(command) || suiteNames(written.config).length > 0) return { config: written, notes: [] };

  const { entries, isComplete } = await reader.files(head);
  const paths: string[] = [];
  await forEachInTurns(entries, ([path, { mode }]) => PLAIN_FILE.test(mode) && paths.push(path));
  const { config: text, scripts } = await host.discover(written.text, paths, async (path) => {
    const file = await reader.file(path, head);
    return file === null || file === 'unreadable' ? null : file.text;
  });
  const caveats = [
    ...(scripts.length > 0 ? [scriptsNote(scripts, written.place)] : []),
    ...(isComplete ? [] : [partlySearched(reader.repository)]),
  ];
  if (text === null) throw new Refusal([noBenchmarks(host.name, written.place), ...caveats].join('\n\n'));
  return {
    config: await decodeConfigWith(host.readConfig, written.place, { text }),
    notes: [discoveredNote(), ...caveats],
  };
}
