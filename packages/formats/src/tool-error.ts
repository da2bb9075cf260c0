import { excerpt } from './format-error.js';
import type { Log } from './log.js';

const MAX_LINES = 3;
/** How compilers, runtimes, shells and harnesses say what went wrong. A line of JSON is none of them. */
const ERROR = new RegExp(
  [
    /^(?:\[ERROR\] +\S|(?:error(?:\[\w+\])?|fatal(?: error)?|panic|caused by): |E {3}|FAILED |INTERNALERROR>)/,
    /^(?:Unhandled exception|Exception in thread|terminate called|what\(\):|No matching benchmarks|\/\/ Build Error)/,
    /^(?:flag provided but not defined|invalid value "|go: (?!downloading|finding)|no Go files|\S+\.go:\d+:\d+: )/,
    /^[\w.$]*(?:Error|Exception)(?::|$)/,
    /^(?!["{]).*(?:: (?:fatal )?error\b|panicked at |: (?:command )?not found$|No such file or directory)/,
    /^(?!["{]).*(?:Permission denied|Segmentation fault|\(core dumped\))|^(?:Killed|Aborted)$/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);

/** The first errors that a tool reported in these lines, if any. The later ones mostly follow from them. */
export function errorsIn(log: Log): string | null {
  const errors = new Set<string>();
  for (const [index, { text }] of log.entries()) {
    if (errors.size === MAX_LINES) break;
    if (!ERROR.test(text.slice(0, 1000))) continue;
    errors.add(excerpt(text.endsWith(':') ? `${text} ${log[index + 1]?.text ?? ''}` : text, 300));
  }
  return errors.size > 0 ? [...errors].join(' | ') : null;
}
