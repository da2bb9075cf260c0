import { excerpt } from '../format-error.js';
import { type Log, UNFINISHED } from '../log.js';
import { errorsIn } from '../tool-error.js';

/** The first panic in these lines. Since Rust 1.73, its message is on the line after its place. */
export function panicIn(log: Log): string | null {
  const index = log.findIndex(({ text }) => text.includes('panicked at '));
  const text = log[index]?.text;
  if (text === undefined) return null;
  const message = text.endsWith(':') ? ` ${log[index + 1]?.text ?? ''}` : '';
  return excerpt(`It ${text.slice(text.indexOf('panicked at '))}${message}`);
}

/** Why a program stopped in these lines. */
export function failureIn(log: Log): string {
  const panic = panicIn(log);
  if (panic) return panic;
  // Cargo ends this line with the signal or status, after the whole command.
  const ending = log.find(({ text }) => text.startsWith("process didn't exit successfully"))?.text.slice(-200);
  const errors = errorsIn(log.filter(({ text }) => !/^(?:Caused by:|process didn't exit)/.test(text)));
  return [errors, ending].filter(Boolean).join(' | ') || UNFINISHED;
}
