import { closureVariables } from '../../calls/closure-variables.js';

/** Gives a function that names a variable which `fn` reads, and which has been given another value since. */
export function watchVariables(fn: unknown): () => string | undefined {
  if (typeof fn !== 'function') return () => undefined;
  const words = new Set(String(fn).match(/(?<![\w$]|[^.]\.)[\w$]+/g));
  const before = [...closureVariables(fn)].filter(([name]) => words.has(name));
  return () => {
    const now = closureVariables(fn);
    return before.find(([name, value]) => !Object.is(now.get(name), value))?.[0];
  };
}
