import { HEADER_VALUE, isSigned, slimPayload, textOf } from '../common/webhook.js';
import type { Delivery, WebhookRefusal } from '../forge.js';

const UNSIGNED = "The signature is missing or wrong. The App's webhook secret must be the server's.";

export function openWebhook(
  body: Uint8Array,
  headers: Record<string, unknown>,
  secrets: string[],
): Delivery | WebhookRefusal {
  const header = (name: string): string => String(headers[name] ?? '');
  const signature = /^sha256=(.*)/.exec(header('x-hub-signature-256'))?.[1] ?? '';
  if (!isSigned(body, signature, secrets)) return { refusal: 'unsigned', message: UNSIGNED };

  // GitHub may have put the JSON in a form.
  const text = textOf(body);
  const payload = slimPayload(text.startsWith('payload=') ? (new URLSearchParams(text).get('payload') ?? '') : text);
  if (payload === null) return { refusal: 'malformed', message: 'The payload is not a JSON object.' };
  const [guid, event] = [header('x-github-delivery'), header('x-github-event')];
  if (HEADER_VALUE.test(guid) && HEADER_VALUE.test(event)) return { guid, event, payload };
  return { refusal: 'malformed', message: 'X-GitHub-Delivery or X-GitHub-Event is missing or malformed.' };
}
