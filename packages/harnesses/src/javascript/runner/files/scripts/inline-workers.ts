// Some scripts give each benchmark a worker thread, to keep it apart from the others. A launch does that already, so
// such a worker's file runs on the main thread, where it can be sliced.
import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire, syncBuiltinESMExports } from 'node:module';
import { resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import threads, { type WorkerOptions } from 'node:worker_threads';
import { leadsToLibrary, specifiersIn } from '../libraries.js';
import { HELD, script } from './script-runs.js';

const require = createRequire(import.meta.url);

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

/** `countRuns` tells how many benchmarks the script has come to. */
export function inlineWorkers(countRuns: () => number): { isInside(): boolean } {
  let queue = Promise.resolve();
  let started = 0;

  async function run(path: string, worker: Port, { workerData, argv = [] }: WorkerOptions): Promise<void> {
    if (script.isHeld) return;
    const before = countRuns();
    const ownArguments = process.argv;
    process.argv = [process.execPath, path, ...argv.map(String)];
    Object.assign(threads, { isMainThread: false, parentPort: worker.other, workerData });
    syncBuiltinESMExports();
    worker.emit('online');
    delete require.cache[path];
    try {
      await import(`${pathToFileURL(path).href}?${started++}`);
    } catch (thrown) {
      if (thrown !== HELD) worker.emit('error', thrown);
    }
    // It may be waiting for its set-up, or for a message.
    do await new Promise((wake) => setTimeout(wake, 1));
    while (!script.isHeld && (countRuns() === before || script.runsUnderWay > 0));
    await nextTurn();
    if (script.isHeld) return;
    process.argv = ownArguments;
    Object.assign(threads, { isMainThread: true, parentPort: null, workerData: null });
    syncBuiltinESMExports();
    if (worker.other.listenerCount('message') === 0) worker.emit('exit', 0);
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
  return { isInside: () => !threads.isMainThread };
}
