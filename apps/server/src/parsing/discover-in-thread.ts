import { MessageChannel, type MessagePort } from 'node:worker_threads';
import type { Discovery } from '@perfbot/config';
import { inThread } from './in-thread.js';
import { packPaths } from './packed-paths.js';

export async function discoverInThread(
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
