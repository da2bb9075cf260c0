import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyInstance } from 'fastify';
import { HttpError } from './http-error.js';

/** As long as the forge waits for a webhook's answer. */
const PATIENCE_MS = 10_000;

/** Returns the function that refuses new requests, and waits for those under way. */
export function makeDrainable(http: FastifyInstance): () => Promise<void> {
  let [underWay, isDraining] = [0, false];
  http.addHook('onRequest', async (_request, { raw }) => {
    if (isDraining) throw new HttpError(503, 'The server is stopping.');
    underWay++;
    raw.once('close', () => underWay--);
  });
  return async () => {
    isDraining = true;
    for (const end = performance.now() + PATIENCE_MS; underWay > 0 && performance.now() < end; ) await sleep(20);
  };
}
