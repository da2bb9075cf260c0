import { Session } from 'node:inspector/promises';
import { setImmediate } from 'node:timers/promises';

export async function collectGarbage() {
  // What a weak reference was made for in this turn of the event loop is kept until its end.
  await setImmediate();
  const session = new Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  session.disconnect();
}
