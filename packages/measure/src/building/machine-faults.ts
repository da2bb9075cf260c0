// Tells what the machine did to a fetch or a build from what its code did.
import { StepError } from '@perfbot/harness';
import type { Failure } from '@perfbot/results';

const FULL_DISK = /: No space left on device|ENOSPC: no space|: Disk quota exceeded/;
/** As perfbot, shells, git, npm, Yarn, make, compilers and MSBuild say it. */
const KILLED =
  /ended by SIG|\bsignal:? "?(SIG[A-Z]+|killed|9|15)\b|(^|: |\d +)(Killed|Terminated)\b|(exit(ed)?( with)?( code| status)|Error):? "?1(37|43)\b/m;
const CUT_OFF =
  /\b(ECONNRESET|ETIMEDOUT|EAI_AGAIN|ENOMEM|EIO)\b|Connection reset|early EOF|socket hang up|(answered|error:|code E) ?50[234]\b/;

export const tellsOfFullDisk = (text: string): boolean => FULL_DISK.test(text);
export const tellsOfMachine = (text: string): boolean => [FULL_DISK, KILLED, CUT_OFF].some((sign) => sign.test(text));

/** Whether a side's code turned down the files that it was given, which is the one reason to try it with others. */
export function isRejection({ step, cause, message, excerpt }: Failure): boolean {
  return step !== 'fetch' && step !== 'prepare' && cause === 'error' && !tellsOfMachine(`${message}\n${excerpt}`);
}

/** Does the work once more if the machine broke it. `clear` removes what the first try has left. */
export async function retryOnce<Value>(
  work: () => Promise<Value>,
  { signal, log, clear }: { signal: AbortSignal; log: (line: string) => void; clear?: () => Promise<void> },
): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    const { message } = error as Error;
    const known = error instanceof StepError ? error : new StepError(message);
    if (signal.aborted || known.reason !== 'error' || !tellsOfMachine(`${message}\n${known.excerpt}`)) throw error;
    log(`${message} The machine may have caused that, so it is tried once more.`);
    await clear?.();
    return work();
  }
}
