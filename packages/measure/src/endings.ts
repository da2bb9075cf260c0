// Puts into words how a program in a sandbox came to a bad end.
import { constants } from 'node:os';
import { StepError } from '@perfbot/harness';
import type { Exit } from '@perfbot/sandbox';
import { excerptOf } from './excerpt.js';

const RUNTIME_OUT_OF_MEMORY = /JavaScript heap out of memory|^Out of memory\.$/m;

export function exitError(subject: string, exit: Exit, output: string, memoryBytes: number): StepError {
  const excerpt = excerptOf(output);
  if (exit.outOfMemory) {
    const limit = Math.round(memoryBytes / 1024 ** 2);
    return new StepError(`${subject} ran out of memory. The limit is ${limit} MiB.`, excerpt, 'memory');
  }
  if (RUNTIME_OUT_OF_MEMORY.test(output)) return new StepError(`${subject} ran out of memory.`, excerpt, 'memory');
  const signal = Object.entries(constants.signals).find(([, number]) => number === exit.status - 128)?.[0];
  return new StepError(
    `${subject} ${signal ? `was ended by ${signal}` : `exited with status ${exit.status}`}.`,
    excerpt,
  );
}

export function timeError(subject: string, seconds: number, output: string): StepError {
  return new StepError(`${subject} did not finish within the time limit of ${seconds} s.`, excerptOf(output), 'time');
}
