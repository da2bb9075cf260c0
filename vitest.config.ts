import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** These take minutes. Started last, one of them would keep the other cores waiting. */
const LONGEST = /test\/(faults|dotnet|harnesses|profiles|pipeline)\//;

/**
 * Starting a program costs in proportion to the heap, and little of the tests' own code runs for long enough to repay
 * optimising it. Later releases of V8 have no such budget.
 */
const LIGHT_WORKERS = [
  '--heap-growing-percent=30',
  ...(process.versions.node.startsWith('20.') ? ['--interrupt-budget=2000000'] : []),
];

class LongestFirst extends BaseSequencer {
  override async sort(files) {
    const isLong = ({ moduleId }) => Number(LONGEST.test(moduleId));
    return (await super.sort(files)).toSorted((a, b) => isLong(b) - isLong(a));
  }
}

export default defineConfig({
  test: {
    // Tests often wait, for a timer or another process, so there are more files under way than cores.
    maxWorkers: Math.ceil(1.5 * availableParallelism()),
    // Loading the modules afresh for each file would take longer than most files' tests.
    isolate: false,
    sequence: { sequencer: LongestFirst },
    projects: [
      {
        extends: true,
        ssr: { resolve: { conditions: ['perfbot-source', 'node'] } },
        test: { name: 'unit', include: ['{apps,packages}/*/src/**/*.test.ts'], testTimeout: 30_000 },
      },
      {
        extends: true,
        test: {
          name: 'system',
          include: ['test/**/*.test.ts'],
          // The packages as they were built, loaded by Node itself: a smaller heap, and nothing to transform.
          server: { deps: { external: [/\/(apps|packages)\/[\w-]+\/dist\//] } },
          execArgv: LIGHT_WORKERS,
          globalSetup: 'test/support/shared-cache.ts',
          env: {
            // Reading them takes every Node longer than starting does.
            NODE_EXTRA_CA_CERTS: '',
            // Starting a program costs in proportion to what malloc holds, so that must give back what is freed.
            MALLOC_MMAP_THRESHOLD_: '131072',
            GLIBC_TUNABLES: 'glibc.malloc.hugetlb=1',
          },
          testTimeout: 180_000,
          hookTimeout: 120_000,
        },
      },
    ],
  },
});
