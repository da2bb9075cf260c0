import { Webhooks } from '@octokit/webhooks';

/** GitHub sends no larger payload. */
export const MAX_PAYLOAD_BYTES = 25 * 1024 ** 2;

export type OpenedWebhook = { kind: 'payload'; json: string } | { kind: 'unsigned' } | { kind: 'malformed' };

/** Checks the signature on the bytes as sent, then unwraps the JSON, which GitHub may have put in a form. */
export async function openWebhook(body: Buffer, signature: string, secrets: string[]): Promise<OpenedWebhook> {
  const text = decodeExactly(body);
  if (!text || !signature) return { kind: 'unsigned' };
  const matches = await Promise.all(secrets.map((secret) => new Webhooks({ secret }).verify(text, signature)));
  if (!matches.includes(true)) return { kind: 'unsigned' };

  const json = text.startsWith('payload=') ? (new URLSearchParams(text).get('payload') ?? '') : text;
  return isJsonObject(json) ? { kind: 'payload', json } : { kind: 'malformed' };
}

// The library signs strings. Only a decoding that loses nothing makes that the same as signing the bytes.
function decodeExactly(body: Buffer): string | null {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(body);
  } catch {
    return null;
  }
}

function isJsonObject(text: string): boolean {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null && !Array.isArray(value);
  } catch {
    return false;
  }
}
