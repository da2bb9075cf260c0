// Reads from a file's code which harness it was written for, and what of that harness it needs.
import { type Dialect, type FileSettings, VITEST_WORKER_NAMES } from '../../runner/files/settings.js';
import { harnessesOf, type Module } from './module-graph.js';

/** Null for a file that takes `bench` from the globals, and could be vitest's or ours. */
export function dialectOf(modules: Module[]): Dialect | null {
  const imported = modules.flatMap(harnessesOf) as Dialect[];
  const isVitest = /import\.meta\.vitest|(?<![\w$.])(describe|suite)[.(]/.test(modules[0]?.code ?? '');
  return imported[0] ?? (isVitest ? 'vitest' : null);
}

function usesOfVitest({ code }: Module): string[] {
  const imports = [...code.matchAll(/\bimport\s([^'";]*)\bfrom\s*['"]([^'"]*)['"]/g)];
  return VITEST_WORKER_NAMES.filter((name) => {
    const origin = imports.find(([, names = '']) => new RegExp(`\\b${name}\\b`).test(names))?.[2];
    const isDeclared = new RegExp(`\\b(const|let|var|function)\\s+(\\{[^}]*)?\\b${name}\\b`).test(code);
    const isVitests = origin === undefined ? !isDeclared : origin === 'vitest';
    return isVitests && new RegExp(`(?<![\\w$.])${name}(\\.\\w+)*[(<]`).test(code);
  });
}

/** Why a vitest file can't run in slices. It follows "because". `source` still has its comments. */
export function needInSource(source: string, modules: Module[]): string | null {
  const environment = /@(?:vitest|jest)-environment\s+([\w-]+)/.exec(source)?.[1] ?? 'node';
  if (environment !== 'node') return `it asks for the environment ${environment}`;
  const users = modules.filter((module, index) => index === 0 || harnessesOf(module).includes('vitest'));
  const [name] = users.flatMap(usesOfVitest);
  if (name) return `it uses vitest's ${name}`;
  if (users.some(({ code }) => /\.opts\b/.test(code) && /(before|after)Each\s*[=:]/.test(code)))
    return 'it has hooks around each call';
  const [feature] = modules.flatMap(({ code }) => /import\.meta\.(glob\b|env\.VITE_\w+)/.exec(code)?.[0] ?? []);
  return feature ? `it uses ${feature}` : null;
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
