// What the compiler does for a script that runs itself, with benchmark.js or tinybench.
import { existsSync, writeFileSync } from 'node:fs';
import { leadsToLibrary, specifiersIn } from '../../runner/files/libraries.js';
import type { FileSettings } from '../../runner/files/settings.js';
import { dirname, join } from '../../runner/system/paths.js';
import { readPackage } from '../packages.js';
import { harnessesOf, type Module, NEEDS_COMPILING } from './module-graph.js';

const READS_FILE = /\b(?:readFile|readdir|createReadStream)(?:Sync)?\(\s*['"`]([^/'"`$][^'"`$\n]*)['"`]/;
const LOADS_LATER = /\bnew [\w.]*Worker\(|\b(require|import)\((?!\s*['"][^'"\n]*['"]\s*[,)])/;
const DECLARES_BENCH = /(?<![\w$.])bench\s*[,}=)]|\b(let|var|function|import|as)\s+bench\b/;

const usesGlobalBench = (code: string): boolean => /(?<![\w$.])bench\(/.test(code) && !DECLARES_BENCH.test(code);

/** `modules` is empty where the file's imports could not be followed. */
export function isScript(source: string, modules: Module[]): boolean {
  const harnesses = modules.flatMap(harnessesOf);
  const [own] = modules;
  if (own && harnessesOf(own).length > 0) return false;
  const specifiers = own ? modules.flatMap(({ imports }) => imports.map((one) => one.specifier)) : specifiersIn(source);
  // Such a file of vitest's may name tinybench for its types.
  if (specifiers.includes('vitest') || (usesGlobalBench(source) && /\bdescribe\(/.test(source))) return false;
  if (specifiers.some(leadsToLibrary)) return true;
  // It may yet reach the library, by a computed name or in a worker.
  const codes = modules.map(({ code }) => code);
  return harnesses.length === 0 && !codes.some(usesGlobalBench) && codes.some((code) => LOADS_LATER.test(code));
}

/** Where its owners start it: in the nearest package that has scripts, unless a file that it reads shows otherwise. */
function workingFolderOf(path: string, source: string): string {
  const folders = [dirname(path)];
  for (const folder of folders) if (folder !== '.') folders.push(dirname(folder));
  const usual = folders.find((folder) => Object.keys(readPackage(folder)?.manifest.scripts ?? {}).length > 0) ?? '.';
  const read = READS_FILE.exec(source)?.[1];
  return [usual, ...folders].find((folder) => read !== undefined && existsSync(join(folder, read))) ?? usual;
}

/** Bundling renames variables and hides `require.main`, so it is left to files that need it. */
export function scriptSettingsOf(path: string, source: string, modules: Module[], needsBundle: boolean): FileSettings {
  const isNative = !needsBundle && !NEEDS_COMPILING.test(path);
  const mayImport = ({ format, code }: Module): boolean => format === 'esm' || /\bimport\(|Worker\(/.test(code);
  const script = {
    isNative,
    hasImports: !isNative || modules.length === 0 || modules.some(mayImport),
    mayOverrideDurations: modules.some(({ code }) => code.includes('overriddenDuration')),
  };
  return { path, folder: workingFolderOf(path, source), dialect: 'script', runs: 'never', warnings: [], script };
}

/** The runner expects a compiled file and its source map. */
export function writePlaceholder(file: string): void {
  writeFileSync(file, '');
  writeFileSync(`${file}.map`, JSON.stringify({ version: 3, sources: [], names: [], mappings: '' }));
}
