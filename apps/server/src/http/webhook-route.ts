import type { Forge } from '@perfbot/forge';
import type { FastifyInstance } from 'fastify';
import type { Context } from '../context.js';
import { groupCommit } from '../inbox/group-commit.js';
import { inThread } from '../parsing/in-thread.js';
import { HttpError } from './http-error.js';

const MAX_PAYLOAD_BYTES = 25 * 1024 ** 2;
/** A usual one mustn't wait for a thread. */
const SMALL_BYTES = 1024 ** 2;

export interface WebhookListener {
  onDelivery(): void;
  /** A delivery that was in order couldn't be taken. */
  onRefusal(forge: Forge): void;
}

/** Verifies, stores and answers. Everything else is the inbox's work, because a forge waits only a few seconds. */
export function addWebhookRoutes(
  scope: FastifyInstance,
  { forges, store, log }: Context,
  { onDelivery, onRefusal }: WebhookListener,
): void {
  const commit = groupCommit(store);
  scope.removeAllContentTypeParsers();
  scope.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));

  for (const forge of forges.all) {
    const { kind, settings } = forge;
    scope.post<{ Body?: Buffer }>(kind.webhookPath, { bodyLimit: MAX_PAYLOAD_BYTES }, async (request, reply) => {
      const { body = Buffer.of(), headers } = request;
      const opened =
        body.length < SMALL_BYTES
          ? kind.openWebhook(body, headers, settings.webhookSecrets)
          : await inThread('openWebhook', [kind.key, body, headers, settings.webhookSecrets]);
      if ('refusal' in opened) throw new HttpError(opened.refusal === 'unsigned' ? 401 : 400, opened.message);
      const confirmed = await forge.confirm(opened).catch((err: unknown) => {
        log.warn({ err, delivery: opened.guid }, `${kind.name} didn't confirm a delivery`);
        onRefusal(forge);
        throw new HttpError(503, "The delivery couldn't be confirmed. Polling will find what it told of.");
      });
      if (confirmed.length === 0) return reply.send({ status: 'not for this bot' });
      const add = (): boolean[] => confirmed.map((one) => store.deliveries.add(kind.key, one, Date.now()));
      const added = await commit(add).catch((err) => {
        log.error({ err, delivery: opened.guid }, "A delivery couldn't be stored");
        onRefusal(forge);
        throw new HttpError(503, "The delivery couldn't be stored. It will be asked for again.");
      });
      const isNew = added.includes(true);
      onDelivery();
      return reply.code(isNew ? 202 : 200).send({ status: isNew ? 'stored' : 'already stored' });
    });
  }
}
