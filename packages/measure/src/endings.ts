// Puts into words how a program in a sandbox came to a bad end.
import { constants } from 'node:os';
import { StepError } from '@perfbot/harness';
import type { Failure } from '@perfbot/results';
import type { Exit } from '@perfbot/sandbox';
import { mebibytes } from './disk-guard.js';
import { excerptOf } from './excerpt.js';

const LAST_WORDS = 8192;
const RUNTIME_OUT_OF_MEMORY = /JavaScript heap out of memory|^Out of memory\.$/m;

const NO_MORE_PROCESSES = /Cannot fork|fork: .*Resource temporarily unavailable|\bspawn.* EAGAIN|pthread_create/;

/** A program's own faults raise others, such as SIGSEGV and SIGABRT. A full disk under a mapped file raises SIGBUS. */
const SIGNALS_FROM_OUTSIDE = ['SIGKILL', 'SIGTERM', 'SIGHUP', 'SIGINT', 'SIGBUS'];
const LACK_OF_MACHINE =
  /\b(ENOSPC|EDQUOT|ENOMEM|ENFILE|EMFILE|EIO)\b|no space left on device|disk quota exceeded|cannot allocate memory|too many open files|input\/output error/i;

/** `machine` where a failed program's last words blame the disk or the kernel. */
export function codeOf(output: string): Failure['code'] {
  const last = output.slice(-LAST_WORDS);
  return LACK_OF_MACHINE.test(last) || NO_MORE_PROCESSES.test(last) ? 'machine' : undefined;
}

/** The kernel only refuses, so a program's own complaint is the one sign. */
export function withProcessLimit(message: string, output: string): string {
  return NO_MORE_PROCESSES.test(output) ? `${message} It had reached the limit on processes and threads.` : message;
}

export function exitError(subject: string, exit: Exit, output: string, memoryBytes: number): StepError {
  const excerpt = excerptOf(output);
  if (exit.printedOver)
    return new StepError(`${subject} printed over the limit of ${mebibytes(exit.printedOver)}.`, excerpt);
  if (exit.outOfMemory)
    return new StepError(`${subject} ran out of memory. The limit is ${mebibytes(memoryBytes)}.`, excerpt, 'memory');
  if (RUNTIME_OUT_OF_MEMORY.test(output)) return new StepError(`${subject} ran out of memory.`, excerpt, 'memory');
  const signal = Object.entries(constants.signals).find(([, number]) => number === exit.status - 128)?.[0];
  const ending = signal ? `was ended by ${signal}` : `exited with status ${exit.status}`;
  const code = SIGNALS_FROM_OUTSIDE.includes(signal ?? '') ? 'machine' : codeOf(output);
  return new StepError(withProcessLimit(`${subject} ${ending}.`, output), excerpt, 'error', code);
}

export function timeError(subject: string, seconds: number, output: string): StepError {
  const message = `${subject} did not finish within the time limit of ${seconds} s.`;
  return new StepError(withProcessLimit(message, output), excerptOf(output), 'time');
}
