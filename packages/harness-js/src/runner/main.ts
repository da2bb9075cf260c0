// One launch: loads the compiled snippet, then does as the driver says.
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { receive, send } from './channel.js';
import { type Benchmark, createBench } from './registry.js';
import { createSlicer } from './slices.js';

const snippetFile = process.argv[2] ?? '';
const exit = process.exit.bind(process);
const benchmarks = new Map<string, Benchmark>();
let subject = 'The snippet';

async function fail(thrown: unknown): Promise<never> {
  const { describeError } = await import('./describe-error.js');
  send({ type: 'failed', message: `${subject} threw an exception.`, excerpt: describeError(thrown, snippetFile) });
  return exit(1);
}

async function load(): Promise<void> {
  Object.assign(globalThis, { bench: createBench(benchmarks) });
  await import(pathToFileURL(snippetFile).href);
  // CommonJS has no top-level await, so a script may register from a callback.
  while (benchmarks.size === 0 && process.getActiveResourcesInfo().some((kind) => !/^(Pipe|TTY)/.test(kind)))
    await sleep(5);
  const { node, v8 } = process.versions;
  const names = [...benchmarks.keys()].map((name) => ({ name }));
  send({ type: 'loaded', benchmarks: names, runtime: [`Node.js ${node} (V8 ${v8})`] });
}

async function serve(name: string): Promise<void> {
  const benchmark = benchmarks.get(name);
  if (!benchmark) {
    const message = 'The benchmark had another name in the next launch. Names and parameters must not be random.';
    return send({ type: 'failed', message, excerpt: '' });
  }
  subject = 'The set-up';
  const state = benchmark.setup ? await benchmark.setup(benchmark.params) : benchmark.params;
  const slice = await createSlicer(benchmark, state);
  send({ type: 'selected' });

  subject = 'The benchmark';
  let request = receive();
  for (; request?.type === 'slice'; request = receive()) send(await slice(request.count, request.empty));

  subject = 'The teardown';
  await benchmark.teardown?.(state);
  if (request?.type !== 'finish') return;
  const isInspected = request.inspect && process.argv[3] !== '--own-runtime';
  const warnings = isInspected ? (await import('./loaded-files.js')).warningsOnLoadedFiles(snippetFile) : [];
  send({ type: 'finished', warnings });
}

process.on('uncaughtException', fail);
process.on('beforeExit', () => {
  send({ type: 'failed', message: `${subject} waits for a promise that never settles.`, excerpt: '' });
  exit(1);
});

try {
  await load();
  const request = receive();
  if (request?.type === 'select') await serve(request.name);
  else if (request) send({ type: 'finished', warnings: [] });
  exit(0);
} catch (thrown) {
  await fail(thrown);
}
