import { createHmac } from 'node:crypto';
import { z } from 'zod';
import { idSchema } from '../common/schemas.js';
import { HEADER_VALUE, isSigned, slimPayload, textOf } from '../common/webhook.js';
import type { Delivery, WebhookRefusal } from '../forge.js';

const UNSIGNED = 'The signature is missing or wrong. Have perfbot setup make this webhook again.';

/** Whom a payload says that it is about. */
export const subjectSchema = z.object({ repository: idSchema.extend({ owner: idSchema }) });

/**
 * Gitea shows a webhook's secret to whoever administers its organisation or repository. So each gets its own, which
 * signs for nothing else.
 */
export function secretFor(serverSecret: string, holder: 'owner' | 'repository', id: number): string {
  return createHmac('sha256', serverSecret).update(`${holder} ${id}`).digest('hex');
}

export function openWebhook(
  body: Uint8Array,
  headers: Record<string, unknown>,
  secrets: string[],
): Delivery | WebhookRefusal {
  const header = (name: string): string => String(headers[`x-forgejo-${name}`] ?? headers[`x-gitea-${name}`] ?? '');
  const signature = header('signature');
  if (!signature) return { refusal: 'unsigned', message: UNSIGNED };
  const payload = slimPayload(textOf(body));
  if (payload === null)
    return { refusal: 'malformed', message: "The payload is not a JSON object. Set the webhook's type to JSON." };

  const subject = subjectSchema.safeParse(JSON.parse(payload)).data?.repository;
  const derivedFrom = (secret: string): string[] =>
    subject ? [secretFor(secret, 'owner', subject.owner.id), secretFor(secret, 'repository', subject.id)] : [];
  if (!isSigned(body, signature, [...secrets.flatMap(derivedFrom), ...secrets]))
    return { refusal: 'unsigned', message: UNSIGNED };

  const [guid, event] = [header('delivery'), header('event')];
  // Guids are one set for all forges.
  if (HEADER_VALUE.test(guid) && HEADER_VALUE.test(event)) return { guid: `gitea-${guid}`, event, payload };
  return { refusal: 'malformed', message: 'X-Gitea-Delivery or X-Gitea-Event is missing or malformed.' };
}
