// Puts into words how a program in a sandbox came to a bad end.
import { type Failure, StepError } from '@perfbot/contracts';
import { mebibytes } from './disk-guard.js';
import { excerptOf } from './excerpt.js';
import type { Exit } from './sandbox.js';
import { signalOf, statusText } from './system/exit-status.js';

const LAST_WORDS = 8192;

const NO_MORE_PROCESSES = /Cannot fork|fork: .*Resource temporarily unavailable|\bspawn.* EAGAIN|pthread_create/;

/** A program's own faults raise others, such as SIGSEGV and SIGABRT. A full disk under a mapped file raises SIGBUS. */
const SIGNALS_FROM_OUTSIDE = ['SIGKILL', 'SIGTERM', 'SIGHUP', 'SIGINT', 'SIGBUS'];
const LACK_OF_MACHINE =
  /\b(ENOSPC|EDQUOT|ENOMEM|ENFILE|EMFILE|EIO)\b|no space left on device|disk quota exceeded|cannot allocate memory|too many open files|input\/output error/i;

/** How the languages' own programs word things. */
export interface OutputSigns {
  outOfMemory: RegExp[];
  /** Lines that are printed for every failure, and so explain none. */
  noise: RegExp[];
}

export class ExitErrors {
  constructor(
    private readonly memoryBytes: number,
    private readonly signs: OutputSigns,
  ) {}

  exited(subject: string, exit: Exit, output: string): StepError {
    const excerpt = this.excerptOf(output);
    if (exit.printedOver)
      return new StepError(`${subject} printed over the limit of ${mebibytes(exit.printedOver)}.`, excerpt);
    if (exit.outOfMemory)
      return new StepError(
        `${subject} ran out of memory. The limit is ${mebibytes(this.memoryBytes)}.`,
        excerpt,
        'memory',
      );
    if (this.signs.outOfMemory.some((sign) => sign.test(output)))
      return new StepError(`${subject} ran out of memory.`, excerpt, 'memory');
    const signal = signalOf(exit.status);
    const ending = signal ? `was ended by ${signal}` : `exited with status ${statusText(exit.status)}`;
    const code = SIGNALS_FROM_OUTSIDE.includes(signal ?? '') ? 'machine' : codeOf(output);
    return new StepError(withProcessLimit(`${subject} ${ending}.`, output), excerpt, 'error', code);
  }

  timedOut(subject: string, seconds: number, output: string): StepError {
    const message = `${subject} did not finish within the time limit of ${seconds} s.`;
    return new StepError(withProcessLimit(message, output), this.excerptOf(output), 'time');
  }

  /** For a program that says itself why it fails. */
  reported(message: string, output: string, code: Failure['code']): StepError {
    return new StepError(withProcessLimit(message, output), this.excerptOf(output), 'error', codeOf(output) ?? code);
  }

  excerptOf(output: string): string {
    return excerptOf(output, this.signs.noise);
  }
}

/** `machine` where a failed program's last words blame the disk or the kernel. */
function codeOf(output: string): Failure['code'] {
  const last = output.slice(-LAST_WORDS);
  return LACK_OF_MACHINE.test(last) || NO_MORE_PROCESSES.test(last) ? 'machine' : undefined;
}

/** The kernel only refuses, so a program's own complaint is the one sign. */
function withProcessLimit(message: string, output: string): string {
  return NO_MORE_PROCESSES.test(output) ? `${message} It had reached the limit on processes and threads.` : message;
}
