import { access, constants, mkdir } from 'node:fs/promises';
import { freeBytes } from '@perfbot/sandbox';
import { type Finding, only } from './check.js';

const GIB = 1024 ** 3;
const gibibytes = (bytes: number): string => `${(bytes / GIB).toFixed(1)} GiB`;

/** `setting` limits what the folder may grow to. */
export async function checkDisk(folder: string, mayGrowTo: number, setting: string): Promise<Finding[]> {
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await access(folder, constants.W_OK);
  } catch (error) {
    return only('failed', `Can't write to ${folder} (${(error as NodeJS.ErrnoException).code}). Give it to this user.`);
  }
  const free = await freeBytes(folder);
  const fact = `${gibibytes(free)} are free at ${folder}.`;
  if (free < GIB) return only('failed', `${fact} Make room.`);
  if (free < mayGrowTo) return only('warning', `${fact} It may grow to ${gibibytes(mayGrowTo)}: lower ${setting}.`);
  return only('ok', fact);
}
