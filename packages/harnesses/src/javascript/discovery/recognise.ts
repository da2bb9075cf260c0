// Tells a file of benchmarks from its text.
import { posix } from 'node:path';
import { folderOf } from '../../common/repository-files.js';

const HARNESS = /^(npm:)?(vitest|mitata|perfbot)(@[^/]*)?$/;
const IMPORTS_HARNESS = /\b(from|require\(|import\(?)\s*['"](npm:)?(vitest|mitata|perfbot)(@[^'"/]*)?['"]/;
const NAMED_IMPORTS = /\{([^{}]{0,1000})\}\s*(?:from|=\s*(?:require|await import)\()\s*['"]([^'"\n]{1,300})['"]/g;
export const CALLS_BENCH = /(?<![\w$.])bench(\.\w+)*\(/;
/** In vitest 5, `bench` comes from a test's context. */
const TAKES_BENCH = /\(\s*\{[^{}]{0,300}\bbench\b[^{}]{0,300}\}[^()]{0,100}\)\s*(=>|\{)|\b(c|ctx|context|t)\.bench[.(]/;
const CALLS_TEST = /(?<![\w$.])(test|it)[.(]/;
const DECLARES_BENCH = /\b(const|let|var|function|import|as)\s+bench\b/;

export const withoutComments = (source: string): string => source.replace(/^[ \t]*(\/\/|\/?\*).*$/gm, '');

/**
 * Whether the file is written for a harness that runs in slices. Where it takes `bench` from a file of the repository,
 * the answer is that file's specifier. `mayUseGlobal` is for names that vitest would pick up by itself.
 */
export function recognise(source: string, mayUseGlobal: boolean): boolean | string {
  const code = withoutComments(source);
  if (TAKES_BENCH.test(code) && CALLS_TEST.test(code) && (mayUseGlobal || /['"]vitest['"]/.test(code))) return true;
  const imports = [...code.matchAll(NAMED_IMPORTS)];
  const origin = imports.find(([, names = '']) => /\bbench\b/.test(names))?.[2];
  if (origin !== undefined) {
    const isUsed = CALLS_BENCH.test(code) || /\bbench(\s+as\s|:)/.test(code);
    // A helper wraps `bench` for other files, and has no benchmarks of its own.
    const isHelper = !mayUseGlobal && /^export\b/m.test(code) && !/^(await )?(bench|group|describe|run)\b/m.test(code);
    return isUsed && !isHelper && (origin.startsWith('.') ? origin : HARNESS.test(origin));
  }
  if (IMPORTS_HARNESS.test(code) && /\b(mitata|vitest|perfbot)\.bench\(/.test(code)) return true;
  return mayUseGlobal && CALLS_BENCH.test(code) && !DECLARES_BENCH.test(code);
}

export function resolveImport(importer: string, specifier: string, paths: Set<string>): string | undefined {
  const path = posix.join(folderOf(importer), specifier).replace(/\/$/, '');
  const endings = ['', '.ts', '.js', '.mts', '.mjs', '.cjs', '/index.ts', '/index.js', '/index.mjs'];
  return [...endings.map((ending) => path + ending), path.replace(/js$/, 'ts')].find((one) => paths.has(one));
}
