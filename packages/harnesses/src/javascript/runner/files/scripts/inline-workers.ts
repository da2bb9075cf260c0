// Some scripts give each benchmark a worker thread, to keep it apart from the others. A launch does that already, so
// such a worker's file runs on the main thread, where it can be sliced.
import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire, syncBuiltinESMExports } from 'node:module';
import { resolve } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import threads, { type WorkerOptions } from 'node:worker_threads';
import { leadsToLibrary, specifiersIn } from '../libraries.js';
import { caughtOwn, script } from './script-runs.js';

const require = createRequire(import.meta.url);

/** A worker that has had nothing to wait for this long has ended. */
const IDLE_MS = 250;

/** Any other worker may be what is measured, and so may one that runs the script's own file. */
function fileOfBenchmarks(file: string | URL, options: WorkerOptions): string | null {
  if (options.eval || script.isHeld || (file instanceof URL && file.protocol !== 'file:')) return null;
  const path = require.resolve(file instanceof URL ? fileURLToPath(file) : resolve(file));
  return path !== process.argv[1] && specifiersIn(readFileSync(path, 'utf8')).some(leadsToLibrary) ? path : null;
}

class Port extends EventEmitter {
  other: Port = this;

  postMessage(value: unknown): void {
    setImmediate(() => script.isHeld || this.other.emit('message', value));
  }

  close(): void {
    this.removeAllListeners('message');
  }

  ref(): void {}
  unref(): void {}
  terminate = async (): Promise<number> => 0;
}

interface Workers {
  isInside(): boolean;
  /** Ends the worker that is running, if it has come to no benchmark yet. Says whether there was one. */
  endEarly(status: number, error?: unknown): boolean;
}

/** `countRuns` tells how many benchmarks the script has come to. */
export function inlineWorkers(countRuns: () => number): Workers {
  let queue = Promise.resolve();
  let started = 0;
  let current: { runsBefore: number; end?: { status: number; error?: unknown } } | undefined;

  async function run(path: string, worker: Port, { workerData, argv = [] }: WorkerOptions): Promise<void> {
    if (script.isHeld) return;
    const own: NonNullable<typeof current> = { runsBefore: countRuns() };
    await sleep(1);
    const resourcesBefore = process.getActiveResourcesInfo().length;
    const takesMessages = (): boolean => worker.other.listenerCount('message') > 0;
    const ownArguments = process.argv;
    process.argv = [process.execPath, path, ...argv.map(String)];
    Object.assign(threads, { isMainThread: false, parentPort: worker.other, workerData });
    syncBuiltinESMExports();
    current = own;
    worker.emit('online');
    delete require.cache[path];
    try {
      await import(`${pathToFileURL(path).href}?${started++}`);
    } catch (error) {
      if (!caughtOwn(error)) own.end ??= { status: 1, error };
    }
    // It may be waiting for its set-up, or for a message.
    let busyAt = Date.now();
    const mayYetRun = (): boolean => !own.end && countRuns() === own.runsBefore && Date.now() < busyAt + IDLE_MS;
    do {
      await sleep(1);
      if (takesMessages() || process.getActiveResourcesInfo().length > resourcesBefore) busyAt = Date.now();
    } while (!script.isHeld && (mayYetRun() || script.runsUnderWay > 0));
    await nextTurn();
    current = undefined;
    if (script.isHeld) return;
    process.argv = ownArguments;
    Object.assign(threads, { isMainThread: true, parentPort: null, workerData: null });
    syncBuiltinESMExports();
    const { status = 0, error } = own.end ?? {};
    if (status !== 0) script.observer?.onFault(error ?? `A worker thread exits with the status ${status}.`);
    if (error !== undefined) worker.emit('error', error);
    if (own.end || !takesMessages()) worker.emit('exit', status);
  }

  const Worker = new Proxy(threads.Worker, {
    construct(Thread, [file, options = {}], Subclass) {
      const path = fileOfBenchmarks(file, options);
      if (path === null) return Reflect.construct(Thread, [file, options], Subclass);
      const [worker, parentPort] = [new Port(), new Port()];
      [worker.other, parentPort.other] = [parentPort, worker];
      const given = { ...options, workerData: structuredClone(options.workerData) };
      queue = queue.then(() => nextTurn()).then(() => run(path, worker, given));
      return worker;
    },
  });
  Object.assign(threads, { Worker });
  syncBuiltinESMExports();
  return {
    isInside: () => !threads.isMainThread,
    endEarly(status, error) {
      if (current?.runsBefore !== countRuns()) return false;
      current.end ??= { status, error };
      return true;
    },
  };
}
