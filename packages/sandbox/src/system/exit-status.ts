import { constants } from 'node:os';
import { IS_WINDOWS } from './system.js';

/** What a shell gives for SIGKILL, and what perfbot gives the programs that it ends on Windows. */
export const KILLED = 137;
export const NOT_FOUND = 127;

export function signalOf(status: number): string | undefined {
  if (IS_WINDOWS) return status === KILLED ? 'SIGKILL' : undefined;
  return Object.entries(constants.signals).find(([, number]) => number === status - 128)?.[0];
}

/** Windows ends a crashed program with a code that is known in hexadecimal, such as 0xC0000005. */
export const statusText = (status: number): string =>
  status > 0xffff ? `0x${status.toString(16).toUpperCase()}` : String(status);
