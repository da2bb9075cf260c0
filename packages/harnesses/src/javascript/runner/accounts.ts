import { closeSync, openSync, readdirSync, readSync } from 'node:fs';
import type { AnswerOf } from '@perfbot/contracts/launch';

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

/** Less than this share of a slice off the core is not worth looking into. */
const NOTABLE_SHARE = 0.02;
/** More of the CPU time than V8's compiler takes for long. */
const SHARED_WORK = 0.6;
const SLICES_TO_WATCH = 3;

const hasAccounts = read(OWN_SCHEDSTAT) !== '';
let lastEnd: Reading | null = null;
let lastFaults: string | undefined;
let slicesToWatch = 0;

function otherThreads(): { path: string; waitNs: number }[] {
  const paths = readdirSync('/proc/self/task').map(schedstatOf);
  return paths.filter((path) => path !== OWN_SCHEDSTAT).map((path) => ({ path, waitNs: waitOf(path) }));
}

function hasHadChildren(): boolean {
  const before = lastFaults;
  lastFaults = faultsOfChildren();
  return lastFaults !== before || read(`/proc/self/task/${process.pid}/children`) !== '';
}

/** Keeps what other threads do meanwhile, such as collecting its garbage, off the next slice's account. */
export async function untimed<Value>(work: () => Promise<Value>): Promise<Value> {
  if (!lastEnd) return work();
  const start = readOwn();
  const value = await work();
  const end = readOwn();
  lastEnd.cpuNs += end.cpuNs - start.cpuNs;
  lastEnd.runNs += end.runNs - start.runNs;
  return value;
}

/**
 * Starts the kernel's accounts of one slice, and returns the function that closes them. It reads as little as it can:
 * V8 would optimise busy code of ours on a background thread, and that would be charged to the benchmark.
 */
export function openAccounts(): (wallNs: number) => Accounts | null {
  if (!hasAccounts) return () => null;
  lastFaults ??= faultsOfChildren();
  // Other threads' waits matter only to a benchmark that sleeps, or gives them much of its work.
  const others = slicesToWatch-- > 0 ? otherThreads() : [];
  const start = readOwn();
  return (wallNs) => {
    const end = readOwn();
    const before = lastEnd ?? start;
    lastEnd = end;
    const [cpuNs, runNs, waitNs] = [end.cpuNs - start.cpuNs, end.runNs - start.runNs, end.waitNs - start.waitNs];
    const slept = end.sleeps > start.sleeps;
    const hasSlept = slept && wallNs - cpuNs - waitNs > NOTABLE_SHARE * wallNs;
    if (hasSlept || cpuNs - runNs > SHARED_WORK * cpuNs) slicesToWatch = SLICES_TO_WATCH;
    return {
      cpuNs,
      runNs,
      waitNs,
      othersWaitNs: others.reduce((total, other) => total + Math.max(0, waitOf(other.path) - other.waitNs), 0),
      backgroundNs: Math.max(0, start.cpuNs - before.cpuNs - (start.runNs - before.runNs)),
      slept,
      hasChildren: wallNs - cpuNs > NOTABLE_SHARE * wallNs && hasHadChildren(),
    };
  };
}
