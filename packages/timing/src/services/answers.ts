// Whether the two sides give the same answer.
import { isUtf8 } from 'node:buffer';
import { brotliDecompressSync, unzipSync } from 'node:zlib';
import type { Role, Side } from '@perfbot/contracts';
import { describeDifference } from '../commands/output-difference.js';
import { Outputs } from '../outputs.js';
import type { AnswerOf } from './protocol.js';

const MAX_UNPACKED_BYTES = 32 * 1024 ** 2;
const REDIRECTS = [301, 302, 303, 307, 308];

type Encoding = AnswerOf<'probe'>['encoding'];

/** What a fresh launch answered, without what tells the sides apart by itself. */
export interface FirstAnswer {
  status: number;
  body: string;
  bytes: number;
}

export function firstAnswerOf(
  status: number,
  sent: Buffer,
  port: number,
  { work, scratch }: { work: string; scratch: string },
  encoding: Encoding = 'other',
): FirstAnswer {
  const bytes = unpacked(sent, encoding);
  const text = bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1');
  const body = withSortedKeys(text).replaceAll(work, '.').replaceAll(scratch, '/tmp');
  return { status, body: body.replaceAll(`localhost:${port}`, 'localhost'), bytes: sent.length };
}

/** The same content packs into other bytes at another level, and gzip may add the time. */
function unpacked(bytes: Buffer, encoding: Encoding): Buffer {
  if (encoding === 'other') return bytes;
  try {
    return (encoding === 'br' ? brotliDecompressSync : unzipSync)(bytes, { maxOutputLength: MAX_UNPACKED_BYTES });
  } catch {
    return bytes;
  }
}

/** In JSON, neither the order of keys nor the spacing counts. */
function withSortedKeys(text: string): string {
  if (!/^\s*[[{]/.test(text)) return text;
  const sorted = (_: string, value: unknown): unknown =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  try {
    // A long whole number would lose its last digits.
    const exact = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?[\d.]+(?:e[-+]?\d+)?/gi, (one) =>
      /^-?\d{16,}$/.test(one) ? `"${one}"` : one,
    );
    return JSON.stringify(JSON.parse(exact), sorted);
  } catch {
    return text;
  }
}

/** The first answers of each side's launches. */
export class Answers {
  readonly #statuses = new Outputs<number>();
  readonly #bodies = new Outputs<string>();
  /** The status of the first answer that was one. */
  redirect: number | undefined;

  add(role: Role, { status, body }: FirstAnswer): void {
    this.#statuses.add(role, status);
    this.#bodies.add(role, body);
    if (REDIRECTS.includes(status)) this.redirect ??= status;
  }

  /** Null unless the sides differ, and each side's own launches agree. */
  difference(sides: Partial<Record<Role, Side>>): string | null {
    const [statuses, bodies] = [this.#statuses.difference, this.#bodies.difference];
    if (!statuses) return bodies && describeDifference(bodies, sides);
    return `Its status is ${statuses.base} on ${sides.base?.label}, but ${statuses.head} on ${sides.head?.label}. Check that both are right.`;
  }
}
