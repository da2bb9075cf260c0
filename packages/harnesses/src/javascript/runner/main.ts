// One launch: loads a compiled snippet or file of benchmarks, then does as the driver says.

import { pathToFileURL } from 'node:url';
import type { RequestOf } from '@perfbot/contracts/launch';
import type { Meter } from './profiling/meter.js';
import { type Benchmarks, createBench } from './registry.js';
import { RUNTIME } from './runtime.js';
import { createSlicer } from './slices.js';
import { receive, send } from './system/channel.js';
import { nativePath } from './system/paths.js';
import { profiling } from './system/stopwatch.js';
import { whileBusy } from './while-busy.js';

const snippetFile = nativePath(process.argv[2] ?? '');
const hasOwnRuntime = process.argv.includes('--own-runtime');
const fileSettings = process.argv.find((word) => word.startsWith('{'));
const root = process.cwd();
const exit = process.exit.bind(process);
const benchmarks: Benchmarks = new Map();
const [warnings, skipped, faults] = [new Set<string>(), new Set<string>(), new Set<string>()];
const { cpuUsage } = process;
const usageAtStart = cpuUsage();
let runUpTo: ((name: string) => Promise<void>) | undefined;
let subject = fileSettings ? 'The file' : 'The snippet';

/** Describing an exception takes some turns of the event loop, in which no slice may be answered as if all were well. */
let failing: Promise<never> | undefined;

async function fail(thrown: unknown): Promise<never> {
  try {
    const { blame } = await import('./blame.js');
    const { describeError } = await import('./describe-error.js');
    const { isMissingApi } = await import('./missing-api.js');
    const excerpt = describeError(thrown, snippetFile, root);
    const message = blame(subject, thrown, excerpt);
    send({ type: 'failed', message, excerpt, isMissingApi: isMissingApi(thrown, excerpt, snippetFile) });
  } catch (error) {
    // Thrown on, it would come back here for ever.
    console.error(thrown, error);
  }
  return exit(1);
}

async function load(): Promise<void> {
  Object.assign(globalThis, { bench: createBench(benchmarks) });
  if (fileSettings) {
    const { loadFile } = await import('./files/load-file.js');
    runUpTo = await loadFile(snippetFile, JSON.parse(fileSettings), benchmarks, { warnings, skipped, faults });
  } else {
    await import(pathToFileURL(snippetFile).href);
    await whileBusy(() => benchmarks.size > 0);
  }
  const names = [...benchmarks.keys()].map((name) => ({ name }));
  send({ type: 'loaded', benchmarks: names, skipped: [...skipped], faults: [...faults], runtime: RUNTIME });
}

async function createMeter({ purpose, switchesPerf }: RequestOf<'start-profile'>): Promise<Meter> {
  if (purpose === 'stacks') return (await import('./profiling/stack-meter.js')).createStackMeter(snippetFile, root);
  if (purpose === 'allocations') return (await import('./profiling/heap-meter.js')).createHeapMeter();
  return (await import('./profiling/usage-meter.js')).createUsageMeter(switchesPerf);
}

async function serve(first: RequestOf<'select' | 'call'>): Promise<void> {
  await runUpTo?.(first.name);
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
  const slice = benchmark.slicer ?? (await createSlicer(benchmark, state));
  send({ type: 'selected', loadNs: (user + system) * 1000 });

  subject = 'The benchmark';
  let request = receive();
  for (; request; request = receive()) {
    if (request.type === 'slice') {
      const timed = await slice(request);
      if (failing) await failing;
      send(timed);
    } else if (request.type === 'start-profile') {
      profiling.meter = await createMeter(request);
      send({ type: 'profiling' });
    } else if (request.type === 'stop-profile') {
      send({ type: 'profiled', windows: [], usage: {}, notes: [], ...(await profiling.meter?.finish()) });
      profiling.meter = undefined;
    } else break;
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

process.on('uncaughtException', (thrown) => {
  failing ??= fail(thrown);
});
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
