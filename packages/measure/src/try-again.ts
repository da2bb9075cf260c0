import { StepError } from '@perfbot/harness';

const TRIES = 3;

/** Does the work again if the machine broke it. What the code did to itself is no accident, and is not. */
export async function tryAgain<Value>(
  work: (isLastTry: boolean) => Promise<Value>,
  onFault: (line: string) => void | Promise<void>,
): Promise<Value> {
  for (let tries = 1; ; tries++) {
    try {
      return await work(tries === TRIES);
    } catch (error) {
      const fault = [error, (error as Error).cause].find((one) => one instanceof StepError);
      if (fault?.code !== 'machine' || tries === TRIES) throw error;
      await onFault(`${fault.message} The machine may have caused that, so it is tried again.`);
    }
  }
}
