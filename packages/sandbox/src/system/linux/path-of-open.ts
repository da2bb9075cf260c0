import { type FileHandle, realpath } from 'node:fs/promises';
import { SYSTEM } from '../system.js';

/** Where an open file really is. Only Linux tells, and elsewhere it is taken to be where it was `sought`. */
export const pathOfOpen = async (file: FileHandle, sought: string): Promise<string> =>
  SYSTEM === 'Linux' ? realpath(`/proc/self/fd/${file.fd}`).catch(() => '') : sought;
