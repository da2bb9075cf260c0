import { buffer } from 'node:stream/consumers';
import type { LogWindow } from '@perfbot/contracts/api';
import type { JobFiles } from '../../jobs/job-files.js';

const WINDOW_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

/** A bounded part of a log of any size. Windows that follow each other, in either direction, join with no seam. */
export async function readLogWindow(
  files: Pick<JobFiles, 'logSize' | 'readLog'>,
  { from, before }: { from?: number; before?: number },
): Promise<LogWindow> {
  const size = files.logSize();
  const last = Math.min(size, from === undefined ? (before ?? size) : from + WINDOW_BYTES);
  const first = Math.min(size, from ?? Math.max(0, last - WINDOW_BYTES));
  const bytes = await buffer(files.readLog(first, last));
  const skipped = from === undefined && first > 0 ? startOfFirstLine(bytes) : 0;
  const lineEnd = from !== undefined && last < size ? bytes.lastIndexOf(NEWLINE) + 1 : 0;
  const kept = Math.max(skipped, lineEnd || endOfLastCharacter(bytes));
  return { text: bytes.toString('utf8', skipped, kept), start: first + skipped, end: first + kept, size };
}

const isContinuation = (byte = 0): boolean => (byte & 0xc0) === 0x80;

/** Or of the first character, within a line that is longer than the window. */
function startOfFirstLine(bytes: Buffer): number {
  const afterNewline = bytes.indexOf(NEWLINE) + 1;
  if (afterNewline > 0 && afterNewline < bytes.length) return afterNewline;
  return [0, 1, 2].find((index) => !isContinuation(bytes[index])) ?? 3;
}

/** A worker's piece may end within a character. */
function endOfLastCharacter(bytes: Buffer): number {
  const back = [1, 2, 3].find((count) => !isContinuation(bytes.at(-count))) ?? 4;
  const lead = bytes.at(-back) ?? 0;
  const length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 1;
  return length > back ? bytes.length - back : bytes.length;
}
