import { createHmac, timingSafeEqual } from 'node:crypto';

export const HEADER_VALUE = /^[\w.-]{1,100}$/;

/** The signature is an HMAC with SHA-256, in hexadecimal. */
export function isSigned(body: Uint8Array, signature: string, secrets: string[]): boolean {
  const isSignedWith = (secret: string): boolean =>
    timingSafeEqual(createHmac('sha256', secret).update(body).digest(), Buffer.from(signature, 'hex'));
  return body.length > 0 && /^[\da-f]{64}$/.test(signature) && secrets.some(isSignedWith);
}

export const textOf = (body: Uint8Array): string => Buffer.from(body.buffer, body.byteOffset, body.length).toString();

/** A push lists its commits with all their files, which can take megabytes. Null unless it is a JSON object. */
export function slimPayload(text: string): string | null {
  try {
    const value: unknown = JSON.parse(text);
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return null;
    return JSON.stringify({ ...value, commits: undefined, head_commit: undefined });
  } catch {
    return null;
  }
}
