import { MAX_PAYLOAD_BYTES, openWebhook } from '@perfbot/github';
import type { FastifyInstance } from 'fastify';
import type { Context } from '../context.js';
import { groupCommit } from '../inbox/group-commit.js';
import { HttpError } from './http-error.js';

const HEADER_VALUE = /^[\w.-]{1,100}$/;

/** Verifies, stores and answers. Everything else is the inbox's work, because GitHub waits only ten seconds. */
export function addWebhookRoute(scope: FastifyInstance, context: Context, onDelivery: () => void): void {
  const { settings, store, log } = context;
  const commit = groupCommit(store);
  scope.removeAllContentTypeParsers();
  scope.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));

  scope.post<{ Body: Buffer | undefined }>('/webhook', { bodyLimit: MAX_PAYLOAD_BYTES }, async (request, reply) => {
    const header = (name: string): string => String(request.headers[name] ?? '');
    const opened = await openWebhook(
      request.body ?? Buffer.of(),
      header('x-hub-signature-256'),
      settings.webhookSecrets,
    );
    if (opened.kind === 'unsigned') {
      throw new HttpError(401, "The signature is missing or wrong. The App's webhook secret must be the server's.");
    }
    if (opened.kind === 'malformed') throw new HttpError(400, 'The payload is not a JSON object.');
    const guid = header('x-github-delivery');
    const event = header('x-github-event');
    if (!HEADER_VALUE.test(guid) || !HEADER_VALUE.test(event)) {
      throw new HttpError(400, 'X-GitHub-Delivery or X-GitHub-Event is missing or malformed.');
    }

    let isNew: boolean;
    try {
      isNew = await commit(() => store.deliveries.add(guid, event, opened.json, Date.now()));
    } catch (err) {
      log.error({ err, delivery: guid }, "A delivery couldn't be stored");
      throw new HttpError(503, "The delivery couldn't be stored. It will be asked for again.");
    }
    onDelivery();
    return reply.code(isNew ? 202 : 200).send({ status: isNew ? 'stored' : 'already stored' });
  });
}
