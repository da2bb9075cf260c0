// What a file's text shows of its part in a repository's benchmarks.
import { posix } from 'node:path';
import { leadsToLibrary, specifiersIn } from '../runner/files/libraries.js';
import { CALLS_BENCH, recognise, resolveImport, withoutComments } from './recognise.js';

/** What vitest looks for. */
export const CONVENTIONAL = /[^/]\.bench(mark)?\.\w+$/;

const HARNESS = /^(npm:)?(vitest|mitata|perfbot)(@[^/]*)?$/;
const OTHER_HARNESS = /^(?!\.).*(bench|cronometro|autocannon|perf_hooks)/;
const READS_CLOCK = /\b(console\.time\(|hrtime\b|performance\.now\(|Date\.now\(|new Date\b)/;
const EXPORTS = /^export\b(?! (type|interface)\b| \{\};?$)|\bmodule\.exports\b|^exports\.\w+\s*=/m;
/** A statement at the top level that declares nothing. */
const ACTS =
  /^(?!(?:import|export|function|if|module|exports|Object|require)\b)(await |void |new )?[\w$][\w$.]*( ?\(|\s+\.)|^[;(]|^try\b/m;
/** It asks whether Node was started with it. */
const ASKS_IF_MAIN =
  /\b(require\.main|import\.meta\.main|module\.parent)\b|\bargv(\[1\]|\.at\(1\))|^if ?\(.*\b(import\.meta|__filename)\b/m;
const CALLS_TEST = /^(describe|test|it)\(/m;
const COMPUTED_IMPORT = /\b(require|import)\((?!\s*(['"][^'"\n]*['"]|`[^`$\n]*`)\s*[,)])/;
const STARTS_ITSELF =
  /\b(Worker|fork)\(\s*(__filename|((new URL|fileURLToPath)\()?import\.meta\.(url|filename))|\bcluster\.fork\(/;
const FILE_NAME = /['"`]([\w./-]{1,200}\.[cm]?[jt]s)['"`]/g;

export interface Outline {
  /** It has benchmarks for vitest, mitata or perfbot, or has them if the file that this names takes `bench` from one. */
  hasBench: boolean | string;
  importsHarness: boolean;
  /** It imports benchmark.js, tinybench or mitata, which run the benchmarks when a script tells them to. */
  importsLibrary: boolean;
  /** The repository's files that it imports, and those that it may start in worker threads or in other processes. */
  imports: string[];
  workers: string[];
  children: string[];
  /** It finds modules by looking through folders. */
  isLoader: boolean;
  exports: boolean;
  acts: boolean;
  adds: boolean;
  runs: boolean;
  /** It needs what its starter gives it. */
  isWorker: boolean;
  takesArgument: boolean;
  /** It starts itself again, in a thread or a process that perfbot can't reach. */
  startsItself: boolean;
  isForBrowser: boolean;
  /** Only a test runner can start it, unless the file that this names has a `test` of another kind. */
  isTest: boolean | string;
  /** It reads a clock, or has a harness that perfbot can't slice. */
  times: boolean;
  /** It leaves the work to other processes. */
  spawns: boolean;
  needsGc: boolean;
}

/** Whether it calls a test runner's function. Where that comes from the repository, the answer is the specifier. */
function callsTest(code: string): boolean | string {
  const name = CALLS_TEST.exec(code)?.[1];
  if (!name) return false;
  const declares = `^(export )?((async )?function ${name}\\b|(const|let|var) ${name} = (async|function|\\(|[\\w$]+ =>))`;
  const takes = `\\b${name}\\b[^;'"()]{0,300}(?:from |= require\\()['"](\\.[^'"\\n]{0,300})`;
  return !new RegExp(declares, 'm').test(code) && (new RegExp(takes).exec(code)?.[1] ?? true);
}

export function outlineOf(path: string, source: string, paths: Set<string>): Outline {
  const code = withoutComments(source).replace(/^import type\b.*$/gm, '');
  const specifiers = specifiersIn(code);
  const find = (names: string[]): string[] => names.flatMap((name) => resolveImport(path, name, paths) ?? []);
  const imports = find(specifiers.filter((name) => name.startsWith('.')));
  const names = [...code.matchAll(FILE_NAME)].flatMap(([, name = '']) => [name, posix.basename(name)]);
  const named = find(names).filter((one) => !imports.includes(one));
  const importsAny = (pattern: RegExp): boolean => specifiers.some((name) => pattern.test(name));
  const spawns = importsAny(/^((node:)?child_process|execa)$/);
  const found = recognise(source, CONVENTIONAL.test(path));
  const tests = !importsAny(/^(tape?|node:test)$/) && callsTest(code);
  return {
    hasBench: typeof found === 'string' ? (find([found])[0] ?? false) : found,
    importsHarness: importsAny(HARNESS),
    importsLibrary: specifiers.some((name) => leadsToLibrary(name) || HARNESS.exec(name)?.[2] === 'mitata'),
    imports,
    workers: /\bnew [\w.]*Worker\(/.test(code) ? named : [],
    children: spawns ? named : [],
    isLoader: COMPUTED_IMPORT.test(code) && /readdir|glob|\b(require|import)\(\s*[`'"]\.\//i.test(code),
    exports: EXPORTS.test(code),
    acts: ACTS.test(code) || ASKS_IF_MAIN.test(code),
    adds: /\.add\(/.test(code),
    runs: /(?<![\w$])run(Sync)?\(/.test(code),
    isWorker: /\b(workerData|parentPort|process\.send)\b/.test(code) && !/\bWorker\(|\bfork\(/.test(code),
    takesArgument: /process\.argv\[2\]/.test(code),
    startsItself: STARTS_ITSELF.test(code),
    isForBrowser: /browser/i.test(path) && /\b(window|document)\./.test(code),
    isTest: typeof tests === 'string' ? (find([tests])[0] ?? true) : tests,
    times: READS_CLOCK.test(code) || CALLS_BENCH.test(code) || importsAny(OTHER_HARNESS),
    spawns,
    needsGc: /\bgc\(\)/.test(code),
  };
}
