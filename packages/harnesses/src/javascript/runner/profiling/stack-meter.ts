import { readFileSync } from 'node:fs';
import type { Runtime } from 'node:inspector';
import { Session } from 'node:inspector/promises';
import { SourceMap } from 'node:module';
import { fileURLToPath } from 'node:url';
import { dirname, isAbsolute, relative, resolve, withSlashes } from '../system/paths.js';
import { SHARES_PROFILER_CLOCK } from '../system/stopwatch.js';
import type { Meter } from './meter.js';

const INTERVAL_MICROSECONDS = 250;
const HARNESS = withSlashes(fileURLToPath(new URL('..', import.meta.url)));
const CALLERS = /^(slices\.js|files\/)/;

const now = (): number => Number(process.hrtime.bigint());

/** V8's profiler runs throughout, and the windows tell which of its samples count. */
export async function createStackMeter(compiledFile: string, root: string): Promise<Meter> {
  const session = new Session();
  const windows: [number, number][] = [];
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.setSamplingInterval', { interval: INTERVAL_MICROSECONDS });
  await session.post('Profiler.start');
  return {
    open() {
      const start = now();
      return () => windows.push([start, now()]);
    },

    async finish() {
      const stoppedAt = now() / 1000;
      const { profile } = await session.post('Profiler.stop');
      session.disconnect();
      for (const { callFrame } of profile.nodes) callFrame.url = sourceOf(callFrame, compiledFile, root);
      if (!SHARES_PROFILER_CLOCK) profile.startTime += stoppedAt - profile.endTime;
      return { windows, cpuProfile: profile };
    },
  };
}

const maps = new Map<string, SourceMap>();

/** The file that a frame of a bundle came from. */
function originalOf(bundle: string, { lineNumber, columnNumber }: Runtime.CallFrame): string {
  const map = maps.get(bundle) ?? new SourceMap(JSON.parse(readFileSync(`${bundle}.map`, 'utf8')));
  maps.set(bundle, map);
  const entry = map.findEntry(lineNumber, columnNumber);
  return 'originalSource' in entry ? resolve(dirname(bundle), decodeURIComponent(entry.originalSource)) : bundle;
}

/** The file as both sides name it: the source rather than the bundle, and from the root of the checkout. */
function sourceOf(frame: Runtime.CallFrame, compiledFile: string, root: string): string {
  const path = withSlashes(frame.url.startsWith('file:///') ? fileURLToPath(frame.url) : frame.url);
  if (path.startsWith(HARNESS))
    return CALLERS.test(originalOf(path, frame).slice(HARNESS.length)) ? 'perfbot:caller' : 'perfbot:bookkeeping';
  if (!isAbsolute(path)) return path;
  const source = path === withSlashes(compiledFile) ? originalOf(path, frame) : path;
  // pnpm's folders name a version, and an upgrade would make every function of the package a new one.
  return relative(root, source).replace(/^.*\/(?=node_modules\/)/, '');
}
