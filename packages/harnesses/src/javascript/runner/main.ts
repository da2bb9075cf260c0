// One launch: loads a compiled snippet or file of benchmarks, then does as the driver says.
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import type { LaunchRequest } from '@perfbot/contracts/launch';
import { receive, send } from './channel.js';
import { type Benchmarks, createBench } from './registry.js';
import { createSlicer } from './slices.js';

const snippetFile = process.argv[2] ?? '';
const hasOwnRuntime = process.argv.includes('--own-runtime');
const fileSettings = process.argv.find((word) => word.startsWith('{'));
const root = process.cwd();
const exit = process.exit.bind(process);
const benchmarks: Benchmarks = new Map();
const [warnings, skipped] = [new Set<string>(), new Set<string>()];
const { cpuUsage } = process;
const usageAtStart = cpuUsage();
let subject = fileSettings ? 'The file' : 'The snippet';

async function fail(thrown: unknown): Promise<never> {
  try {
    const { describeError } = await import('./describe-error.js');
    const { isMissingApi } = await import('./missing-api.js');
    const excerpt = describeError(thrown, snippetFile, root);
    const message = `${subject} threw an exception.`;
    send({ type: 'failed', message, excerpt, isMissingApi: isMissingApi(thrown, excerpt, snippetFile) });
  } catch (error) {
    // Thrown on, it would come back here for ever.
    console.error(thrown, error);
  }
  return exit(1);
}

async function loadSnippet(): Promise<void> {
  await import(pathToFileURL(snippetFile).href);
  // CommonJS has no top-level await, so a script may register from a callback.
  while (benchmarks.size === 0 && process.getActiveResourcesInfo().some((kind) => !/^(Pipe|TTY)/.test(kind)))
    await sleep(5);
}

async function load(): Promise<void> {
  Object.assign(globalThis, { bench: createBench(benchmarks) });
  if (fileSettings) {
    const { loadFile } = await import('./files/load-file.js');
    await loadFile(snippetFile, JSON.parse(fileSettings), benchmarks, { warnings, skipped });
  } else await loadSnippet();
  const { node, v8 } = process.versions;
  const names = [...benchmarks.keys()].map((name) => ({ name }));
  send({ type: 'loaded', benchmarks: names, skipped: [...skipped], runtime: [`Node.js ${node} (V8 ${v8})`] });
}

async function serve(first: Extract<LaunchRequest, { type: 'select' | 'call' }>): Promise<void> {
  subject = 'The set-up';
  const entry = benchmarks.get(first.name);
  const benchmark = typeof entry === 'function' ? await entry() : entry;
  if (!benchmark) {
    const message = 'The benchmark had another name in the next launch. Names and parameters must not be random.';
    return send({ type: 'failed', message, excerpt: '' });
  }
  const state = benchmark.setup ? await benchmark.setup(benchmark.params) : benchmark.params;
  const { user, system } = cpuUsage(usageAtStart);
  if (first.type === 'call') {
    subject = 'The benchmark';
    const called = await (await import('./calls/first-calls.js')).makeFirstCalls(benchmark, state, root);
    await benchmark.teardown?.(state);
    return send(called);
  }
  const watcher = first.isProfiled ? (await import('./profiling/watcher.js')).createWatcher(snippetFile, root) : null;
  const slice =
    (await watcher?.slicerOf(benchmark, state)) ?? benchmark.slicer ?? (await createSlicer(benchmark, state));
  send({ type: 'selected', loadNs: (user + system) * 1000 });

  subject = 'The benchmark';
  let request = receive();
  for (; request; request = receive()) {
    if (request.type === 'slice') send(await slice(request.count, request.empty));
    else if (watcher && request.type === 'watch') send(await watcher.start(request));
    else if (watcher && request.type === 'unwatch') send(await watcher.stop());
    else break;
  }

  subject = 'The teardown';
  await benchmark.teardown?.(state);
  if (request?.type !== 'finish') return;
  if (request.inspect && !hasOwnRuntime) {
    process.chdir(root);
    for (const warning of (await import('./loaded-files.js')).warningsOnLoadedFiles(snippetFile)) warnings.add(warning);
  }
  send({ type: 'finished', warnings: [...warnings] });
}

process.on('uncaughtException', fail);
process.on('beforeExit', () => {
  send({ type: 'failed', message: `${subject} waits for a promise that never settles.`, excerpt: '' });
  exit(1);
});

try {
  await load();
  const request = receive();
  if (request?.type === 'select' || request?.type === 'call') await serve(request);
  else if (request) send({ type: 'finished', warnings: [...warnings] });
  exit(0);
} catch (thrown) {
  await fail(thrown);
}
