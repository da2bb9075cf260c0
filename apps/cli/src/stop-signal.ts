import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Aborts on the next request to stop, so that containers can be removed. One more ends the process at once. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  const stop = (signal: NodeJS.Signals): void => {
    process.exitCode = 128 + constants.signals[signal];
    controller.abort();
    // Not before a caller has had its chance to listen again.
    setImmediate(() => {
      for (const name of SIGNALS) process.off(name, stop);
    });
  };
  for (const name of SIGNALS) process.on(name, stop);
  return controller.signal;
}
