import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/**
 * As `node --expose-gc` does, which the manuals of mitata and tinybench ask for. That flag voids the code cache of Node's
 * own modules, and so adds a fifth to a launch. Here only a file that calls `gc` pays.
 */
export function exposeGc(): void {
  let collect: ((...args: unknown[]) => unknown) | undefined;
  function gc(...args: unknown[]): unknown {
    if (!collect) {
      require('node:v8').setFlagsFromString('--expose-gc');
      collect = require('node:vm').runInNewContext('gc');
    }
    return collect?.(...args);
  }
  Object.defineProperty(globalThis, 'gc', { value: gc, writable: true, configurable: true });
}
