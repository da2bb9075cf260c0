// vitest 5 can choose only among tests. To choose among their benchmarks, it is given a module that runs those.
import { realpathSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { placeholderResult } from '../../../runner/files/vitest/placeholder-result.js';
import { stemOf } from '../bundle.js';
import type { Start } from './find-starts.js';

/** Only the named benchmarks are run, or with null all. Gives the module's path. */
export function writeProvider(path: string, { installed }: Start, names: string[] | null): string {
  const tinybench = createRequire(realpathSync(`${installed}/package.json`)).resolve('tinybench');
  const file = resolve(`${stemOf(path)}.provider.mjs`);
  writeFileSync(
    file,
    `import { Bench } from ${JSON.stringify(tinybench)};
    import { expect } from 'vitest';
    const names = ${JSON.stringify(names)};
    const placeholderOf = ${placeholderResult};
    // A comparison that failed would end its test, and lose the benchmarks after it.
    function agree() { return { pass: !this.isNot, message: () => '' }; }
    expect.extend({ toBeFasterThan: agree, toBeSlowerThan: agree });
    export default {
      async run({ test, options, registrations }) {
        const bench = new Bench({ signal: test.context.signal, ...options, throws: true });
        for (const { name, fn, fnOpts } of registrations)
          if (names?.includes(test.fullTestName + ' > ' + name) ?? true) bench.add(name, fn, fnOpts);
        if (bench.tasks.length > 0) await bench.run();
        return registrations.map(({ name }) => ({ ...(bench.getTask(name)?.result ?? placeholderOf(name)), name }));
      },
    };`,
  );
  return file;
}
