import { closeSync, openSync, readdirSync, readSync } from 'node:fs';
import type { AnswerOf } from '@perfbot/harness';

type Accounts = NonNullable<AnswerOf<'timed'>['scheduler']>;

interface Reading {
  cpuNs: number;
  runNs: number;
  waitNs: number;
  sleeps: number;
}

const { resourceUsage } = process;
const buffer = Buffer.alloc(1024);
const descriptors = new Map<string, number>();

/** A file of /proc, kept open. Empty when it is not there, as after its thread has ended. */
function read(path: string): string {
  let descriptor = descriptors.get(path);
  try {
    descriptor ??= openSync(path, 'r');
    descriptors.set(path, descriptor);
    return buffer.toString('latin1', 0, readSync(descriptor, buffer, 0, buffer.length, 0));
  } catch {
    if (descriptor !== undefined) closeSync(descriptor);
    descriptors.delete(path);
    return '';
  }
}

const schedstatOf = (thread: string | number): string => `/proc/self/task/${thread}/schedstat`;
const OWN_SCHEDSTAT = schedstatOf(process.pid);

function readOwn(): Reading {
  // First, because asking for the usage brings the running thread's line in schedstat up to date.
  const usage = resourceUsage();
  const [runNs = 0, waitNs = 0] = read(OWN_SCHEDSTAT).split(' ').map(Number);
  return {
    cpuNs: (usage.userCPUTime + usage.systemCPUTime) * 1000,
    runNs,
    waitNs,
    sleeps: usage.voluntaryContextSwitches,
  };
}

const waitOf = (schedstat: string): number => Number(read(schedstat).split(' ')[1] ?? 0);

/** Grows whenever a child process has ended. */
function faultsOfChildren(): string | undefined {
  const stat = read('/proc/self/stat');
  return stat.slice(stat.lastIndexOf(')')).split(' ')[9];
}

let lastEnd: Reading | null = null;

/** Starts the kernel's accounts of one slice, and returns the function that closes them. */
export function openAccounts(): () => Accounts | null {
  if (read(OWN_SCHEDSTAT) === '') return () => null;
  const others = readdirSync('/proc/self/task')
    .map(schedstatOf)
    .filter((path) => path !== OWN_SCHEDSTAT)
    .map((path) => ({ path, waitNs: waitOf(path) }));
  const faults = faultsOfChildren();
  const start = readOwn();
  return () => {
    const end = readOwn();
    const before = lastEnd ?? start;
    lastEnd = end;
    return {
      cpuNs: end.cpuNs - start.cpuNs,
      runNs: end.runNs - start.runNs,
      waitNs: end.waitNs - start.waitNs,
      othersWaitNs: others.reduce((total, { path, waitNs }) => total + Math.max(0, waitOf(path) - waitNs), 0),
      backgroundNs: Math.max(0, start.cpuNs - before.cpuNs - (start.runNs - before.runNs)),
      slept: end.sleeps > start.sleeps,
      hasChildren: faultsOfChildren() !== faults || read(`/proc/self/task/${process.pid}/children`) !== '',
    };
  };
}
