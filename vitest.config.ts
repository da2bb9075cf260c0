import { defineConfig } from 'vitest/config';

export default defineConfig({
  ssr: { resolve: { conditions: ['perfbot-source', 'node'] } },
  test: {
    // Most tests wait for other processes, so every core can take a file.
    maxWorkers: '100%',
    // Loading the modules afresh for each file would take longer than most files' tests.
    isolate: false,
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['{apps,packages}/*/src/**/*.test.ts'], testTimeout: 30_000 },
      },
      {
        extends: true,
        test: { name: 'system', include: ['test/**/*.test.ts'], testTimeout: 180_000, hookTimeout: 120_000 },
      },
    ],
  },
});
