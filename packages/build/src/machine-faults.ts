// Tells what the machine did to a fetch or a build from what its code did.

import type { Failure, StepError } from '@perfbot/contracts';
import { tryAgain } from '@perfbot/sandbox';

const FULL_DISK = /: No space left on device|ENOSPC: no space|: Disk quota exceeded/;
/** As perfbot, shells, git, npm, Yarn, make, compilers and MSBuild say it. */
const KILLED =
  /ended by SIG|\bsignal:? "?(SIG[A-Z]+|killed|9|15)\b|(^|: |\d +)(Killed|Terminated)\b|(exit(ed)?( with)?( code| status)|Error):? "?1(37|43)\b/m;
const CUT_OFF =
  /\b(ECONNRESET|ETIMEDOUT|EAI_AGAIN|ENOMEM|EIO)\b|Connection reset|early EOF|socket hang up|(answered|error:|code E) ?50[234]\b/;

export const tellsOfFullDisk = (text: string): boolean => FULL_DISK.test(text);
export const tellsOfMachine = (text: string): boolean => [FULL_DISK, KILLED, CUT_OFF].some((sign) => sign.test(text));

/** Whether a side's code turned down the files that it was given, which is the one reason to try it with others. */
export function isRejection({ step, cause, code, message, excerpt }: Failure): boolean {
  if (step === 'fetch' || step === 'prepare' || cause !== 'error' || code === 'machine') return false;
  return !tellsOfMachine(`${message}\n${excerpt}`);
}

/** Does the work once more if the machine broke it. `clear` removes what the first try has left. */
export function retryOnce<Value>(
  work: () => Promise<Value>,
  { signal, log, clear }: { signal: AbortSignal; log: (line: string) => void; clear?: () => Promise<void> },
): Promise<Value> {
  const isFault = ({ reason, message, excerpt }: StepError): boolean =>
    !signal.aborted && reason === 'error' && tellsOfMachine(`${message}\n${excerpt}`);
  const onFault = async (line: string): Promise<void> => {
    log(line);
    await clear?.();
  };
  return tryAgain(work, onFault, { tries: 2, isFault });
}
