import { openSync, readSync, writeSync } from 'node:fs';
import type { Answer, LaunchRequest } from '@perfbot/contracts/launch';
import { IS_WINDOWS } from './paths.js';

const NEWLINE = 10;
const PIPE = process.env.PERFBOT_CHANNEL ?? '';

/** On Windows, one named pipe goes both ways. It is opened only when needed, since it takes no second process. */
let pipe: number | undefined;
const openPipe = (): number => (pipe ??= openSync(PIPE, 'r+'));
const requests = IS_WINDOWS ? openPipe : (): number => 3;
const answers = IS_WINDOWS ? openPipe : (): number => 4;

// Taken before the snippet runs, since a benchmark of JSON may replace them.
const { parse, stringify } = JSON;
const buffer = Buffer.alloc(1 << 16);

/** Blocks, so that none of this launch's timers runs during the other side's turn. Null when the driver is gone. */
export function receive(): LaunchRequest | null {
  let length = 0;
  do {
    const read = readSync(requests(), buffer, length, buffer.length - length, null);
    if (read === 0) return null;
    length += read;
  } while (buffer[length - 1] !== NEWLINE);
  return parse(buffer.toString('utf8', 0, length));
}

export const send = (answer: Answer): void => sendText(`${stringify(answer)}\n`);

/** For a program that only answers. */
export function sendText(text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) written += writeSync(answers(), bytes, written);
}
