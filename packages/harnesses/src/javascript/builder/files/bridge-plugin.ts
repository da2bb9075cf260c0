// The modules that perfbot writes: a harness's stand-in, and what lets vitest's files import CommonJS.
import type { OnResolveResult, Plugin } from 'esbuild';
import { BRIDGE, VITEST_WORKER_NAMES } from '../../runner/files/settings.js';
import { HARNESS } from './module-graph.js';

const EXPORTS: Record<string, string> = {
  perfbot: 'bench',
  mitata:
    'bench, baseline, group, run, summary, compact, barplot, boxplot, lineplot, flags, measure, B, do_not_optimize',
  vitest: `bench, describe, suite, test, it, beforeAll, afterAll, beforeEach, afterEach, aroundAll, aroundEach,
    onTestFailed, onTestFinished, expectTypeOf, assertType, ${VITEST_WORKER_NAMES}`,
};

/** For a CommonJS file. The members that `importingCode` takes by name become variables, and so cost no getter. */
export function interopOf(file: string, specifier: string, importingCode = ''): OnResolveResult {
  const names = [...importingCode.matchAll(/\{([^{}]*)\}\s*from\s*['"]([^'"]*)['"]/g)]
    .flatMap(([, list = '', from]) => (from === specifier ? list.split(',') : []))
    .flatMap((one) => /^\s*([\w$]+)(\s+as\s+[\w$]+)?\s*$/.exec(one)?.[1] ?? []);
  return { path: JSON.stringify([file, ...new Set(names.filter((name) => name !== 'default'))]), namespace: 'interop' };
}

/** vitest lets any member of a CommonJS module be imported by name, and unwraps a compiled default export. */
function interopModule([file, ...names]: string[]): string {
  return `export * from ${JSON.stringify(file)}; const all = require(${JSON.stringify(file)});
    export default all?.__esModule && 'default' in all ? all.default : all;
    ${names.map((name) => `const _${name} = all?.${name}; export { _${name} as ${name} };`).join('')}`;
}

export function bridgePlugin(): Plugin {
  return {
    name: 'bridge',
    setup(build) {
      build.onResolve({ filter: /^/, namespace: 'interop' }, ({ path, kind }) =>
        kind === 'require-call' ? { path, external: true } : { path, namespace: 'commonjs' },
      );
      build.onResolve({ filter: /^/, namespace: 'commonjs' }, ({ path }) => ({ path, external: true }));
      build.onResolve({ filter: HARNESS }, ({ path }) => ({ path: HARNESS.exec(path)?.[1], namespace: 'harness' }));

      build.onLoad({ filter: /^/, namespace: 'harness' }, ({ path }) => ({
        contents: `export const { ${EXPORTS[path]} } = ${BRIDGE}.api('${path}');`,
      }));
      build.onLoad({ filter: /^/, namespace: 'interop' }, ({ path }) => ({
        contents: interopModule(JSON.parse(path)),
      }));
      build.onLoad({ filter: /^/, namespace: 'commonjs' }, ({ path }) => ({
        contents: `module.exports = require(${JSON.stringify(path)});`,
      }));
    },
  };
}
