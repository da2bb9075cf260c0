import { createHmac, timingSafeEqual } from 'node:crypto';
import type { Delivery, WebhookRefusal } from '../forge.js';

const HEADER_VALUE = /^[\w.-]{1,100}$/;
const UNSIGNED = "The signature is missing or wrong. The App's webhook secret must be the server's.";

export function openWebhook(
  body: Uint8Array,
  headers: Record<string, unknown>,
  secrets: string[],
): Delivery | WebhookRefusal {
  const header = (name: string): string => String(headers[name] ?? '');
  const signature = /^sha256=([\da-f]{64})$/.exec(header('x-hub-signature-256'))?.[1] ?? '';
  const isSignedWith = (secret: string): boolean =>
    timingSafeEqual(createHmac('sha256', secret).update(body).digest(), Buffer.from(signature, 'hex'));
  if (body.length === 0 || !signature || !secrets.some(isSignedWith)) return { refusal: 'unsigned', message: UNSIGNED };

  // GitHub may have put the JSON in a form.
  const text = Buffer.from(body.buffer, body.byteOffset, body.length).toString();
  const payload = slimPayload(text.startsWith('payload=') ? (new URLSearchParams(text).get('payload') ?? '') : text);
  if (payload === null) return { refusal: 'malformed', message: 'The payload is not a JSON object.' };
  const [guid, event] = [header('x-github-delivery'), header('x-github-event')];
  if (HEADER_VALUE.test(guid) && HEADER_VALUE.test(event)) return { guid, event, payload };
  return { refusal: 'malformed', message: 'X-GitHub-Delivery or X-GitHub-Event is missing or malformed.' };
}

/** A push lists its commits with all their files, which can take megabytes. Null unless it is a JSON object. */
function slimPayload(text: string): string | null {
  try {
    const value: unknown = JSON.parse(text);
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return null;
    return JSON.stringify({ ...value, commits: undefined, head_commit: undefined });
  } catch {
    return null;
  }
}
