// Tries each file's starts of vitest in turn. All the files that have reached one start share its process.
import { ask } from '../../system/child.js';
import type { ViteAnswer, ViteFile, ViteQuestion } from './compile-with-vite.js';
import type { Start } from './find-starts.js';

export interface Candidate {
  path: string;
  starts: Start[];
  isDoubtful: boolean;
}

export interface Configured {
  start: Start;
  compiled?: ViteFile['compiled'];
  /** Why vitest did not start. */
  fault?: string;
}

export function compileConfigured(files: Candidate[], variables: Record<string, string>): Map<string, Configured> {
  // Options that are meant for the benchmarks, such as --jitless, could stop Vite.
  const { NODE_OPTIONS: _, ...env } = variables;
  const outcomes = new Map<string, Configured>();
  const faults = new Map<string, Configured>();
  const left = new Map(files.map((file) => [file, [...file.starts]]));
  for (;;) {
    const [start] = [...left.values()].flatMap((starts) => starts.slice(0, 1));
    if (!start) return new Map([...faults, ...outcomes]);
    const group = files.filter((file) => JSON.stringify(left.get(file)?.[0]) === JSON.stringify(start));
    const answers = ask<ViteQuestion, ViteAnswer>(
      new URL('compile-with-vite.js', import.meta.url),
      {
        start,
        paths: group.map(({ path }) => path),
        doubtful: group.filter(({ isDoubtful }) => isDoubtful).map(({ path }) => path),
      },
      { env },
    );
    const [fault] = answers.flatMap((one) => ('fault' in one ? one.fault : []));
    if (fault !== undefined) console.log(`vitest does not start in ${start.folder}: ${fault}`);
    for (const file of group) {
      const found = answers.find((one): one is ViteFile => 'path' in one && one.path === file.path);
      if (found) outcomes.set(file.path, { start, compiled: found.compiled });
      else if (!faults.has(file.path) && (fault !== undefined || !start.isSelective))
        faults.set(file.path, { start, fault: fault ?? 'It ended with no answer.' });
      left.set(file, found ? [] : (left.get(file)?.slice(1) ?? []));
    }
  }
}
