// What Node can load by itself stays out of a bundle, and runs just as its users run it.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from '../../runner/system/paths.js';
import { readPackage } from '../packages.js';
import { type Graph, harnessesOf, type Import, type Module, NEEDS_COMPILING, SCRIPT } from './module-graph.js';

function isInModulePackage(path: string): boolean {
  for (let folder = dirname(path); ; folder = dirname(folder)) {
    const found = readPackage(folder);
    if (found || folder === dirname(folder)) return found?.manifest.type === 'module';
  }
}

export function isCommonJs(path: string): boolean {
  if (!path.endsWith('.js')) return path.endsWith('.cjs');
  return !isInModulePackage(path) && !/^(import\s|export\s)|[;}]export\s*\{/m.test(readFileSync(path, 'utf8'));
}

function isBeyondNode(importer: string, { specifier, kind, path }: Import): boolean {
  if (path === null || kind === 'require-call' || kind === 'require-resolve') return false;
  if (!SCRIPT.test(path)) return true;
  if (specifier.startsWith('.')) return resolve(dirname(importer), specifier) !== resolve(path);
  // Either an extension was left out, or a tsconfig maps the name.
  const [name = '', rest] = /^(?:@[^/]*\/)?[^/]*(\/.+)?/.exec(specifier) ?? [];
  return rest ? !path.endsWith(rest) : !path.includes('node_modules/') && !existsSync(join('node_modules', name));
}

/** vitest compiles every ES module of the repository, and code may rely on what that allows. */
export function whatToBundle(graph: Graph, isVitest: boolean): Set<string> {
  const isBundled = (path: string, module: Module): boolean =>
    NEEDS_COMPILING.test(path) ||
    harnessesOf(module).length > 0 ||
    module.imports.some((one) => isBeyondNode(path, one)) ||
    (module.format === 'esm' && (isVitest || !(path.endsWith('.mjs') || isInModulePackage(path))));
  const importers = new Map<string | null, string[]>();
  for (const [importer, { imports }] of graph) {
    for (const { path } of imports) importers.get(path)?.push(importer) ?? importers.set(path, [importer]);
  }
  const bundled = new Set([...graph].filter(([path, module]) => isBundled(path, module)).map(([path]) => path));
  for (const path of bundled) for (const importer of importers.get(path) ?? []) bundled.add(importer);
  return bundled;
}
