import { StepError } from '@perfbot/contracts';

export interface Patience {
  tries: number;
  isFault(error: StepError): boolean;
}

const FOR_LAUNCHES: Patience = { tries: 3, isFault: ({ code }) => code === 'machine' };

/** Does the work again if the machine broke it. What the code did to itself is no accident, and is not. */
export async function tryAgain<Value>(
  work: (isLastTry: boolean) => Promise<Value>,
  onFault: (line: string) => void | Promise<void>,
  { tries, isFault } = FOR_LAUNCHES,
): Promise<Value> {
  for (let count = 1; ; count++) {
    try {
      return await work(count === tries);
    } catch (error) {
      const { cause, message } = error as Error;
      const known = [error, cause].find((one) => one instanceof StepError) ?? new StepError(message);
      if (count === tries || !isFault(known)) throw error;
      await onFault(`${known.message} The machine may have caused that, so it is tried again.`);
    }
  }
}
