import { PassThrough, type Readable } from 'node:stream';
import type { World } from '../world/world.js';

/** Server-sent events: one at once, for what the page may have missed, and then one when a thread or a check run changes. */
export function changeStream(world: World): Readable {
  const stream = new PassThrough();
  let sent: number | undefined;
  const notify = (): void => {
    const parts = [...world.repositories.values()].flatMap(({ threads, checkRuns }) => [...threads, ...checkRuns]);
    const revision = parts.reduce((sum, part) => sum + part.revision + 1, 0);
    if (revision !== sent) stream.write(`data: ${revision}\n\n`);
    sent = revision;
  };
  stream.once('close', world.watchers.on('change', notify));
  notify();
  return stream;
}
