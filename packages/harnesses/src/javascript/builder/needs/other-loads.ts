// What a file may load other than by an import that can be followed.
import { dirname, join } from '../../runner/system/paths.js';
import { textOf } from '../package-manager.js';
import { isUnder } from '../packages.js';
import { type Import, SCRIPT } from './follow-imports.js';
import { OUTPUT_FOLDERS } from './is-generated.js';

const COMPUTED =
  /(?<![\w$.])(require|import)\s*\(\s*(?!(['"`])[^'"`$\n]*\2\s*[,)])|\bcreateRequire\b|\bimport\.meta\.(glob|resolve)\b|['"](node:)?(child_process|worker_threads|cluster|vm)['"]/;
const READS_FILES = /['"](node:)?fs(\/promises|-extra)?['"]/;
const NAMES_OUTPUT = new RegExp(`(^|/)(${OUTPUT_FOLDERS})(/|$)|\\.(wasm|node)$`);
export const BENCHMARK_FOLDER = /^(.*?\/)??_*(bench(es|marks?|marking)?|perf(ormance)?)_*(?=\/)/i;
export const FOR_TESTS = /(^|\/)_*(tests?|spec|fixtures?)_*\//;

export const codeOf = (file: string): string =>
  SCRIPT.test(file) ? textOf(file).replace(/^[ \t]*(\/\/|\/?\*).*$/gm, '') : '';
const literalsOf = (code: string): string[] =>
  [...code.matchAll(/['"`]([\w@./-]+)(?=['"`]|\$\{)/g)].map(([, text = '']) => text);

export interface OtherLoads {
  /** It loads by a computed name, which may be any package's. */
  isComputed: boolean;
  mayLoadAnyFile: boolean;
  /** The benchmarks' folder, where it may load any of that one's files. */
  folder?: string | undefined;
}

/** Whether a configuration of Vite names a built file. */
export const namesBuiltFile = (code: string): boolean =>
  literalsOf(code).some((text) => NAMES_OUTPUT.test(text) && /\w\/\w.*\.([cm]?js|wasm)$/.test(text));

/** `ownNames` are those of the repository's packages. */
export function otherLoads(file: string, isBenchmark: boolean, imports: Import[], ownNames: string[]): OtherLoads {
  const code = codeOf(file);
  const isComputed = COMPUTED.test(code);
  if (!isComputed && !READS_FILES.test(code)) return { isComputed, mayLoadAnyFile: false };
  const followed = imports.filter(({ importer }) => importer === file).map(({ specifier }) => specifier);
  const literals = literalsOf(code).filter((text) => !followed.includes(text));
  const namesOutput = literals.some((text) => NAMES_OUTPUT.test(text) && !text.includes('node_modules'));
  const folder = BENCHMARK_FOLDER.exec(file)?.[0];
  // The library's own code that computes a name loads plugins, or files like itself.
  if (!isComputed || !(isBenchmark || folder || FOR_TESTS.test(file)))
    return { isComputed, mayLoadAnyFile: namesOutput };
  const leaves = (text: string): boolean =>
    ownNames.includes(text) || (text.startsWith('.') && !isUnder(join(dirname(file), text), folder ?? '.'));
  return {
    isComputed,
    folder,
    mayLoadAnyFile: namesOutput || !folder || literals.some(leaves) || code.includes('process.cwd'),
  };
}
