// What the system tells of a process and those that descend from it.
import { execFile } from 'node:child_process';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { promisify } from 'node:util';
import { SYSTEM } from '../system.js';

const textOf = (path: string): Promise<string> => readFile(path, 'utf8').catch(() => '');
const namesIn = (path: string): Promise<string[]> => readdir(path).catch(() => []);

/** The process first. */
export const treeOf = SYSTEM === 'Linux' ? treeInProc : treeByPs;

export async function treeByPs(pid: number): Promise<number[]> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=', '-o', 'ppid=']).catch(() => ({ stdout: '' }));
  const rows = [...stdout.matchAll(/(\d+) +(\d+)/g)].map((row) => row.map(Number));
  const tree = new Set([pid]);
  // A set's loop also visits what is added to it meanwhile.
  for (const one of tree) for (const [, child = 0, parent] of rows) if (parent === one) tree.add(child);
  return [...tree];
}

async function treeInProc(pid: number): Promise<number[]> {
  const threads = await namesIn(`/proc/${pid}/task`);
  const lists = await Promise.all(threads.map((thread) => textOf(`/proc/${pid}/task/${thread}/children`)));
  const children = lists.join(' ').match(/\d+/g) ?? [];
  return [pid, ...(await Promise.all(children.map((child) => treeInProc(Number(child))))).flat()];
}

/** Whether any of the processes listens on a TCP port or a Unix socket. Only Linux tells. */
export async function anyListens(pids: number[]): Promise<boolean> {
  const [tcp4, tcp6, unix] = await Promise.all(['tcp', 'tcp6', 'unix'].map((name) => textOf(`/proc/net/${name}`)));
  const rowsOf = (text = ''): string[][] => text.split('\n').map((line) => line.trim().split(/\s+/));
  const inodes = [
    ...rowsOf(`${tcp4}${tcp6}`).flatMap((row) => (row[3] === '0A' ? [row[9]] : [])),
    ...rowsOf(unix).flatMap((row) => (row[3] === '00010000' ? [row[6]] : [])),
  ];
  const sockets = new Set(inodes.map((inode) => `socket:[${inode}]`));
  for (const pid of pids) {
    for (const descriptor of await namesIn(`/proc/${pid}/fd`))
      if (sockets.has(await readlink(`/proc/${pid}/fd/${descriptor}`).catch(() => ''))) return true;
  }
  return false;
}
