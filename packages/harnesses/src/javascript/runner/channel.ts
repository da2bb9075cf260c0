import { readSync, writeSync } from 'node:fs';
import type { Answer, LaunchRequest } from '@perfbot/contracts/launch';

const REQUESTS = 3;
const ANSWERS = 4;
const NEWLINE = 10;

// Taken before the snippet runs, since a benchmark of JSON may replace them.
const { parse, stringify } = JSON;
const buffer = Buffer.alloc(1 << 16);

/** Blocks, so that none of this launch's timers runs during the other side's turn. Null when the driver is gone. */
export function receive(): LaunchRequest | null {
  let length = 0;
  do {
    const read = readSync(REQUESTS, buffer, length, buffer.length - length, null);
    if (read === 0) return null;
    length += read;
  } while (buffer[length - 1] !== NEWLINE);
  return parse(buffer.toString('utf8', 0, length));
}

export function send(answer: Answer): void {
  const bytes = Buffer.from(`${stringify(answer)}\n`);
  for (let written = 0; written < bytes.length; ) written += writeSync(ANSWERS, bytes, written);
}
