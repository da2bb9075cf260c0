import type { FastifyInstance } from 'fastify';
import type { Context } from '../context.js';
import { groupCommit } from '../inbox/group-commit.js';
import { HttpError } from './http-error.js';

const MAX_PAYLOAD_BYTES = 25 * 1024 ** 2;

/** Verifies, stores and answers. Everything else is the inbox's work, because a forge waits only a few seconds. */
export function addWebhookRoutes(
  scope: FastifyInstance,
  { forges, store, log }: Context,
  onDelivery: () => void,
): void {
  const commit = groupCommit(store);
  scope.removeAllContentTypeParsers();
  scope.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));

  for (const forge of forges.all) {
    scope.post<{ Body?: Buffer }>(forge.kind.webhookPath, { bodyLimit: MAX_PAYLOAD_BYTES }, async (request, reply) => {
      const opened = forge.openWebhook(request.body ?? Buffer.of(), (name) => String(request.headers[name] ?? ''));
      if ('refusal' in opened) throw new HttpError(opened.refusal === 'unsigned' ? 401 : 400, opened.message);
      const isNew = await commit(() => store.deliveries.add(forge.kind.key, opened, Date.now())).catch((err) => {
        log.error({ err, delivery: opened.guid }, "A delivery couldn't be stored");
        throw new HttpError(503, "The delivery couldn't be stored. It will be asked for again.");
      });
      onDelivery();
      return reply.code(isNew ? 202 : 200).send({ status: isNew ? 'stored' : 'already stored' });
    });
  }
}
