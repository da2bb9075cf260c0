import { PassThrough, type Readable } from 'node:stream';
import type { Model } from '../model/model.js';

/** Server-sent events: one at once, for what the page may have missed, and then one when a thread or a check run changes. */
export function changeStream(model: Model): Readable {
  const stream = new PassThrough();
  let sent: number | undefined;
  const notify = (): void => {
    const parts = [...model.repositories.values()].flatMap(({ threads, checkRuns }) => [...threads, ...checkRuns]);
    const revision = parts.reduce((sum, part) => sum + part.revision + 1, 0);
    if (revision !== sent) stream.write(`data: ${revision}\n\n`);
    sent = revision;
  };
  stream.once('close', model.watchers.on('change', notify));
  notify();
  return stream;
}
