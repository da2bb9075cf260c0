import type { Failure, Report, Request, Result, Side } from '@perfbot/contracts';
import type { CommentContext } from '../src/comment-context.js';

export const main: Side = { commit: '3f9a1c7e5b2d48f0a6c1e9b7d3f5a2c4e6b8d0f1', label: 'main' };
export const pr: Side = { commit: 'b84e2d0c9a7f41e3b5d6c8a0f2e4b6d8a1c3e5f7', label: 'PR' };

export const context: CommentContext = {
  target: 'x64',
  requester: 'maintainer',
  layout: 'default',
  links: {
    zip: 'https://perfbot.example/a/1.zip',
    log: 'https://perfbot.example/a/1.log',
    manual: 'https://perfbot.example/manual',
    repository: {
      commit: 'https://github.example/owner/project/commit/{commit}',
      compare: 'https://github.example/owner/project/compare/{base}...{head}',
      pull: 'https://github.example/owner/project/pull/{number}',
    },
  },
  notes: [],
};

export const request: Request = {
  sides: [main, pr],
  snippet: { language: 'javascript', code: "bench('parse', () => 1);\n" },
  suite: null,
  filters: [],
  env: {},
  precise: false,
  harnessArguments: [],
  config: null,
};

export function timed(name: string, base: number, ratio: number, verdict: Result['verdict'], spread = 0.012): Result {
  const head = base * ratio;
  return {
    ...unpaired(name, base, head, verdict),
    ratio,
    interval: [ratio * (1 - spread), ratio * (1 + spread)],
    smallestChange: 0.01 + spread,
    difference: head - base,
  };
}

export function unpaired(name: string, base: number | null, head: number | null, verdict: Result['verdict']): Result {
  return {
    name,
    metric: 'time',
    unit: 'ns',
    direction: 'smaller',
    threshold: null,
    base,
    head,
    ratio: null,
    interval: null,
    smallestChange: null,
    difference: base === null || head === null ? null : head - base,
    verdict,
    outputsDiffer: false,
    baseError: base && base * 0.008,
    headError: head && head * 0.011,
    pairs: 16,
    warnings: [],
    failure: null,
  };
}

export function counted(name: string, metric: string, base: number, head: number): Result {
  const ratio = base === 0 ? null : head / base;
  return {
    ...unpaired(name, base, head, head === base ? 'same' : head > base ? 'worse' : 'better'),
    metric,
    unit: metric === 'allocated' ? 'B' : '/1k ops',
    ratio,
    interval: ratio === null ? null : [ratio, ratio],
    baseError: null,
    headError: null,
  };
}

export function reportOf(results: Result[], rest: Partial<Report> = {}): Report {
  return {
    schemaVersion: 1,
    startedAt: '2026-01-05T10:00:00.000Z',
    seconds: 83,
    suite: null,
    machine: {
      architecture: 'x64',
      cpu: 'Intel(R) Xeon(R) Platinum 8272CL CPU @ 2.60GHz',
      logicalCores: 16,
      physicalCores: 8,
      memoryBytes: 32 * 2 ** 30,
      kernel: '6.8.0-45-generic',
      system: 'Debian GNU/Linux 12 (bookworm)',
      sandbox: 'docker',
      image: 'node:22-bookworm',
      pinnedCores: [14, 15],
    },
    runtime: ['Node.js 22.11.0 (V8 12.4)'],
    rule: { confidence: 0.95, changeBound: 0.01, sameBound: 0.03 },
    comparisons: [{ base: main, head: pr, results, logs: [] }],
    failures: [],
    warnings: [],
    ...rest,
  };
}

export const thrown: Failure = {
  step: 'measure',
  sides: [pr],
  cause: 'error',
  message: "It threw TypeError: Cannot read properties of undefined (reading 'major').",
  excerpt: "TypeError: Cannot read properties of undefined (reading 'major')\n    at compare (src/compare.js:14:22)",
};

const EMPTY = 'It is no slower than an empty function. Return the result, so that the work is kept.';
const commits = ['c01dfee1', 'd00dad22', 'e1e1e133'].map((id) => ({ commit: id.repeat(5), label: id.slice(0, 7) }));

export const reports = {
  typical: reportOf([
    timed('valid', 212.4, 1.002, 'same'),
    timed('satisfies', 1437, 0.745, 'better', 0.05),
    timed('sort(size: 1000)', 912_000, 1.52, 'worse', 0.03),
  ]),
  mixed: reportOf(
    [
      ...Array.from({ length: 9 }, (_, index) => timed(`parse(size: ${2 ** index})`, 40 * 2 ** index, 1.001, 'same')),
      { ...unpaired('noop', 0.31, 0.3, 'same'), warnings: [EMPTY] },
      { ...timed('gc heavy', 2.4e6, 1.02, 'inconclusive', 0.04), warnings: ['It is noisy. Try -precise.'] },
      unpaired('coerce', null, 88.2, 'added'),
      unpaired('legacy', 1290, null, 'removed'),
      { ...unpaired('compare', 54.1, null, 'failed'), failure: thrown },
      { ...unpaired('rcompare', 55.3, null, 'failed'), failure: thrown },
      timed('inc', 301, 1.021, 'worse', 0.008),
      timed('range', 5200, 0.48, 'better'),
    ],
    { warnings: ['The snippet loaded nothing from the repository. Import @scope/project to measure it.'] },
  ),
  memory: reportOf(
    [
      timed('Bench.Hash(Size: 8)', 173.597, 1.057, 'worse', 0.004),
      counted('Bench.Hash(Size: 8)', 'allocated', 0, 24),
      counted('Bench.Hash(Size: 8)', 'gen0', 0, 0.0029),
      timed('Bench.Copy', 1.635, 1.004, 'same'),
      counted('Bench.Copy', 'allocated', 10_264, 10_240),
    ],
    { runtime: ['BenchmarkDotNet 0.15.8', '.NET 10.0.0, X64 RyuJIT AVX2'] },
  ),
  range: reportOf([], {
    comparisons: commits.map((head, index) => ({
      base: main,
      head,
      logs: [],
      results: [
        timed('valid', 212, 1.003, 'same'),
        index === 0 ? timed('parse', 940, 0.998, 'same') : timed('parse', 938, 1.2 + index / 100, 'worse'),
      ],
    })),
  }),
  alone: reportOf([], {
    comparisons: [
      {
        base: null,
        head: main,
        logs: [],
        results: [unpaired('parse', null, 940, 'added'), unpaired('sort', null, 2e6, 'added')],
      },
    ],
  }),
  self: reportOf([], {
    comparisons: [{ base: main, head: main, results: [timed('parse', 940, 1.004, 'same')], logs: [] }],
  }),
  suite: reportOf([], {
    runtime: [],
    suite: {
      name: 'startup',
      params: { LOOPS: '10' },
      source: { repository: 'owner/benchmarks', commit: 'c01dfee1'.repeat(5) },
      sharedFiles: ['bench/boot.sh'],
    },
    comparisons: [
      {
        base: main,
        head: pr,
        results: [
          { ...timed('boot(archive)', 412e6, 1.09, 'worse'), metric: 'boot', threshold: 0.05 },
          { ...timed('serve', 12e6, 1.2, 'better'), metric: 'throughput', unit: 'B/s', direction: 'bigger' },
          { ...counted('bundle', 'size', 52_000, 53_300), unit: 'B', threshold: 0 },
          { ...counted('bundle/styles', 'size', 900, 900), unit: 'B', threshold: 0 },
          unpaired('boot(aot)', null, 2e8, 'added'),
        ],
        logs: [
          { name: 'boot(plain): classes', added: 0, removed: 0, unchanged: 450, file: 'log-diffs/plain/PR.diff' },
          { name: 'boot(archive): classes', added: 12, removed: 3, unchanged: 1447, file: 'log-diffs/archive/PR.diff' },
        ],
      },
    ],
  }),
  broken: reportOf([], {
    runtime: [],
    failures: [
      {
        step: 'build',
        sides: [pr],
        cause: 'error',
        message: 'npm run build exited with status 2.',
        excerpt: "\x1b[31msrc/range.ts(41,7): error TS2322\x1b[0m: Type 'string' is not assignable to type 'number'.\n",
      },
    ],
  }),
};
