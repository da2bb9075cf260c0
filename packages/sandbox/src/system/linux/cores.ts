import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { SYSTEM } from '../system.js';

/** Reads the kernel's notation, such as `0-2,6`. */
export function parseCoreList(list: string): number[] {
  const cores = list.split(',').flatMap((range) => {
    const [first = 0, last = first] = range.split('-').map(Number);
    return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
  });
  return [...new Set(cores)].sort((a, b) => a - b);
}

/** The cores that this process may use. Empty where the system doesn't say. */
export async function allowedCores(): Promise<number[]> {
  if (SYSTEM !== 'Linux') return [];
  const status = await readFile('/proc/self/status', 'utf8').catch(() => '');
  const list = /^Cpus_allowed_list:\s*(\S+)/m.exec(status)?.[1];
  return list ? parseCoreList(list) : [];
}

/** Moves every thread of a process to these cores. False where `taskset` is missing or refuses. */
export function moveTo(cores: number[], pid = process.pid): Promise<boolean> {
  return taskset(['--all-tasks', '--pid', '--cpu-list', cores.join(','), String(pid)]);
}

export function canPinTo(cores: number[]): Promise<boolean> {
  return taskset(['--cpu-list', cores.join(','), 'true']);
}

async function taskset(args: string[]): Promise<boolean> {
  if (SYSTEM !== 'Linux') return false;
  return promisify(execFile)('taskset', args).then(
    () => true,
    () => false,
  );
}
