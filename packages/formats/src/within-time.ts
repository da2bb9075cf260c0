import { runInNewContext } from 'node:vm';
import { FormatError } from './format-error.js';

const PATTERN_SECONDS = 5;

/** Runs a user's regular expressions, which could otherwise keep this process busy for ever. */
export function withinTime<Value>(work: () => Value, seconds = PATTERN_SECONDS): Value {
  try {
    return runInNewContext('work()', { work }, { timeout: seconds * 1000 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new FormatError(`The pattern took more than ${seconds} s. Take out repeats within repeats, such as (a+)+.`);
  }
}
