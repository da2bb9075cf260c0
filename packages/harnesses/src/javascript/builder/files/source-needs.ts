// Reads from a file's code which harness it was written for, and what of that harness it needs.
import { type Dialect, type FileSettings, VITEST_WORKER_NAMES } from '../../runner/files/settings.js';
import { harnessesOf, type Module } from './module-graph.js';

/** Null for a file that takes `bench` from the globals, and could be vitest's or ours. */
export function dialectOf(modules: Module[]): Dialect | null {
  const imported = modules.flatMap(harnessesOf) as Dialect[];
  const isVitest = /import\.meta\.vitest|(?<![\w$.])(describe|suite)[.(]/.test(modules[0]?.code ?? '');
  return imported[0] ?? (isVitest ? 'vitest' : null);
}

const WORKER_NAME = new RegExp(`(?<![\\w$.])(${VITEST_WORKER_NAMES.join('|')})(?=[.(<])`, 'g');

/** Whether one of the modules may use `expect`, `vi` or another part of the real vitest. */
export function usesWorker(codes: string[]): boolean {
  return codes.some((code) => {
    const imports = [...code.matchAll(/\bimport\s([^'";]*)\bfrom\s*['"]([^'"]*)['"]/g)];
    const originOf = (name: string): string | undefined =>
      imports.find(([, names = '']) => new RegExp(`\\b${name}\\b`).test(names))?.[2];
    if (VITEST_WORKER_NAMES.some((name) => originOf(name) === 'vitest')) return true;
    if (imports.some(([, names = '', origin]) => origin === 'vitest' && names.includes('*'))) return true;
    const isDeclared = (name: string): boolean => new RegExp(`\\b(const|let|var|function)\\s+${name}\\b`).test(code);
    return [...new Set(code.match(WORKER_NAME))].some((name) => !originOf(name) && !isDeclared(name));
  });
}

export const usesVite = (codes: string[]): boolean =>
  codes.some((code) => /import\.meta\.(glob\b|env\.VITE_)|\?(raw|url|inline)['"]|\.css['"]/.test(code));

/** Why a vitest file can't run in slices. It follows "because". */
export function needInCode(codes: string[]): string | null {
  const mocking = /\b((?:vi|vitest)\.(?:mock|doMock|importActual|importMock|resetModules))[(<]/;
  const [call] = codes.flatMap((code) => mocking.exec(code)?.[1] ?? []);
  return call ? `it uses ${call}` : null;
}

/** Only a single call at the top level of the file is sure to be the only one. */
export function runsOf(modules: Module[]): FileSettings['runs'] {
  const users = modules.filter((module, index) => index === 0 || harnessesOf(module).includes('mitata'));
  const calls = users.flatMap(({ code }) => code.match(/^.*?((?<![\w$.])|mitata\.)run(\(|\s+as\s)/gm) ?? []);
  if (calls.length === 0) return 'never';
  return calls.length === 1 && /^((const|let) \w+ = )?(await |void )?(mitata\.)?run\($/.test(calls[0] ?? '')
    ? 'once'
    : 'unknown';
}
