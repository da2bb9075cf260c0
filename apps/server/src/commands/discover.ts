import { MessageChannel, type MessagePort } from 'node:worker_threads';
import type { Command } from '@perfbot/command';
import { type Discovery, suiteNames } from '@perfbot/config';
import type { Side } from '@perfbot/contracts';
import { forEachInTurns, type RepositoryReader } from '@perfbot/forge';
import { decodeConfig, type RepositoryConfig } from '../config/repository-config.js';
import type { Context } from '../context.js';
import { discoveredNote, noBenchmarks, partlySearched, scriptsNote } from '../messages/suites.js';
import { inThread } from '../parsing/in-thread.js';
import { packPaths } from '../parsing/packed-paths.js';
import { wantsSuites } from './choose-workloads.js';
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
  const paths: string[] = [];
  await forEachInTurns(entries, ([path, { mode }]) => PLAIN_FILE.test(mode) && paths.push(path));
  const { config: text, scripts } = await discoverInThread(written.text, paths, async (path) => {
    const file = await reader.file(path, head);
    return file === null || file === 'unreadable' ? null : file.text;
  });
  const caveats = [
    ...(scripts.length > 0 ? [scriptsNote(scripts, written.place)] : []),
    ...(isComplete ? [] : [partlySearched(reader.repository)]),
  ];
  if (text === null) throw new Refusal([noBenchmarks(settings.name, written.place), ...caveats].join('\n\n'));
  return { config: await decodeConfig(written.place, { text }), notes: [discoveredNote(), ...caveats] };
}

async function discoverInThread(
  text: string | null,
  paths: string[],
  read: (path: string) => Promise<string | null>,
): Promise<Discovery> {
  const { port1, port2: port } = new MessageChannel();
  let failure: unknown;
  port1.on('message', async ({ path, reply }: { path: string; reply: MessagePort }) => {
    // A failure is thrown from here, where it keeps its class. The thread is let finish.
    const file = await (failure ? null : read(path))?.catch((error: unknown) => {
      failure ??= error;
    });
    reply.postMessage(file ?? null);
  });
  const found = await inThread('discover', { text, packed: packPaths(paths), port }, [port]).finally(() =>
    port1.close(),
  );
  if (failure) throw failure;
  return found;
}
