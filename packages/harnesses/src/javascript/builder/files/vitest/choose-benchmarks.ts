// Modules that have vitest run only the named benchmarks, which its own filter can't do in every version.
import { realpathSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { placeholderResult } from '../../../runner/files/vitest/placeholder-result.js';
import { resolve } from '../../../runner/system/paths.js';
import { stemOf } from '../bundle.js';
import type { Start } from './find-starts.js';

function writeBeside(path: string, code: string): string {
  const file = resolve(`${stemOf(path)}.chooser.mjs`);
  writeFileSync(file, code);
  return file;
}

/** Up to vitest 4. Where the hook gets its file varies, and a parameter would be taken for a fixture. */
export function writeSetUpFile(path: string, names: string[]): string {
  return writeBeside(
    path,
    `import { beforeAll } from 'vitest';
    const names = ${JSON.stringify(names)};
    function choose({ tasks }, parents) {
      for (const task of tasks) {
        const titles = [...parents, task.name].filter(Boolean);
        if (task.tasks) choose(task, titles);
        else if (!names.includes(titles.join(' > '))) task.mode = 'skip';
      }
    }
    beforeAll(function () { choose([...arguments].find((one) => one?.tasks), []); });`,
  );
}

/** From vitest 5. With null it runs all. */
export function writeProvider(path: string, { installed }: Start, names: string[] | null): string {
  const tinybench = createRequire(realpathSync(`${installed}/package.json`)).resolve('tinybench');
  return writeBeside(
    path,
    `import { Bench } from ${JSON.stringify(resolve(tinybench))};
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
}
