// Turns each of the repository's files of benchmarks into one that Node can run, and reports on descriptor 4.
import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { FileSettings } from '../../runner/files/settings.js';
import { describeFailure, loadEsbuild } from '../esbuild.js';
import { bundle, extensionOf, type Recipe, stemOf, withoutPlaces } from './bundle.js';
import { addToGraph, type Graph, modulesOf } from './module-graph.js';
import { configReader } from './read-config.js';
import { isScript, scriptSettingsOf, writePlaceholder } from './script-file.js';
import { dialectOf, needInSource, runsOf } from './source-needs.js';
import { findVitestProject, type VitestProject } from './vitest-project.js';
import { whatToBundle } from './what-to-bundle.js';

export interface CompiledFile {
  settings: FileSettings;
  program: { file: string } | { errors: string };
  vitest: VitestProject | null;
}

const esbuild = await loadEsbuild();
const readConfig = configReader(esbuild);
const graph: Graph = new Map();
const errors = new Map<string, string>();

/** Builds all at once, and halves the list to find those that fail. */
async function buildEach(paths: string[], build: (some: string[]) => Promise<void>): Promise<void> {
  try {
    if (paths.length > 0) await build(paths);
  } catch (error) {
    const [only] = paths;
    if (only && paths.length === 1) {
      errors.set(only, withoutPlaces(await describeFailure(esbuild, error)));
      return;
    }
    await buildEach(paths.slice(0, paths.length >> 1), build);
    await buildEach(paths.slice(paths.length >> 1), build);
  }
}

function readOr<Value>(read: () => Value, fallback: Value): Value {
  try {
    return read();
  } catch {
    return fallback;
  }
}

async function examine(path: string): Promise<Omit<CompiledFile, 'program'> & Pick<Recipe, 'format'>> {
  const source = readOr(() => readFileSync(path, 'utf8'), '');
  const modules = modulesOf(graph, path);
  const format = modules[0]?.format === 'cjs' ? 'cjs' : 'esm';
  if (isScript(source, modules)) {
    const settings = scriptSettingsOf(path, source, modules, whatToBundle(graph, false).has(path));
    // Node may well run what the compiler can't follow, and says why where it can't.
    if (settings.script?.isNative) errors.delete(path);
    return { settings, format, vitest: null };
  }
  // A file that needs a plugin may not have got as far as the graph.
  const named = errors.has(path) ? (/['"]vitest['"]|\bdescribe\(/.test(source) ? 'vitest' : null) : dialectOf(modules);
  const project = named === null || named === 'vitest' ? await findVitestProject(path, readConfig) : null;
  const dialect = named ?? (project?.hasGlobals ? 'vitest' : 'perfbot');
  const vitest =
    dialect === 'vitest' && project ? { ...project, need: project.need ?? needInSource(source, modules) } : null;
  const warnings =
    vitest?.need && !vitest.vitest ? [`runs in slices although ${vitest.need}, because vitest is not installed.`] : [];
  return {
    settings: {
      path,
      folder: vitest?.folder ?? '.',
      dialect,
      runs: dialect === 'mitata' ? runsOf(modules) : 'never',
      warnings,
    },
    format,
    vitest,
  };
}

const asked: string[] = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'));
const realPaths = asked.map((path) => readOr(() => relative('.', realpathSync(path)), path));
await buildEach([...new Set(realPaths)], (some) => addToGraph(esbuild, graph, some));

const files: Awaited<ReturnType<typeof examine>>[] = [];
for (const path of realPaths) files.push(await examine(path));

for (const dialect of new Set(files.map(({ settings }) => settings.dialect))) {
  const bundled = whatToBundle(graph, dialect === 'vitest');
  for (const format of ['esm', 'cjs'] as const) {
    const alike = files.filter((one) => one.settings.dialect === dialect && one.format === format);
    const native = alike.flatMap(({ settings }) => (settings.script?.isNative ? settings.path : []));
    for (const path of native) writePlaceholder(stemOf(path) + extensionOf(format));
    const paths = [...new Set(alike.map(({ settings }) => settings.path))].filter(
      (path) => !errors.has(path) && !native.includes(path),
    );
    await buildEach(paths, (some) => bundle(esbuild, { dialect, format, graph, bundled }, some));
  }
}

const compiled = files.map(({ settings, vitest, format }): CompiledFile => {
  const failure = errors.get(settings.path);
  const program =
    failure === undefined ? { file: resolve(stemOf(settings.path) + extensionOf(format)) } : { errors: failure };
  return { settings, vitest, program };
});
writeFileSync(4, JSON.stringify(compiled));
