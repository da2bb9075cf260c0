// Turns each of the repository's files of benchmarks into one that Node can run, and answers with what it has made.

import { readFileSync, realpathSync } from 'node:fs';
import type { Dialect, FileSettings } from '../../runner/files/settings.js';
import { sendText } from '../../runner/system/channel.js';
import { relative, resolve } from '../../runner/system/paths.js';
import { loadEsbuild } from '../esbuild.js';
import { buildEach } from './build-each.js';
import { bundle, extensionOf, type Recipe, stemOf } from './bundle.js';
import type { CompiledFile, FilesToCompile, SourceFile } from './compiled-file.js';
import { listTogether } from './list-together.js';
import { addToGraph, type Graph, modulesOf } from './module-graph.js';
import { isScript, scriptSettingsOf, writePlaceholder } from './script-file.js';
import { dialectOf, runsOf, usesVite } from './source-needs.js';
import { compileConfigured } from './vitest/compile-configured.js';
import { describeVitestFile } from './vitest/describe-file.js';
import { findStarts } from './vitest/find-starts.js';
import { environmentIn } from './vitest/read-project.js';
import { whatToBundle } from './what-to-bundle.js';

const { paths: asked, variables, isPlain }: FilesToCompile = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'));
const esbuild = await loadEsbuild();
const graph: Graph = new Map();
const errors = new Map<string, string>();

async function buildAll(some: SourceFile[], build: (paths: string[]) => Promise<void>): Promise<void> {
  const paths = some.map(({ path }) => path).filter((path) => !errors.has(path));
  for (const [path, text] of await buildEach(esbuild, paths, build)) errors.set(path, text);
}

function readOr<Value>(read: () => Value, fallback: Value): Value {
  try {
    return read();
  } catch {
    return fallback;
  }
}

const codesOf = (path: string): string[] => modulesOf(graph, path).map(({ code }) => code);

/** Null where only vitest's configuration can tell. */
function namedDialect({ path, source }: SourceFile): Dialect | null {
  if (isScript(source, modulesOf(graph, path))) return 'script';
  if (graph.has(path)) return dialectOf(modulesOf(graph, path));
  return /['"]vitest['"]|\bdescribe\(/.test(source) ? 'vitest' : null;
}

/** Its imports are left to Vite. One that needs an alias would only fail here, again and again as the list is halved. */
const isForVite = ({ source, starts }: SourceFile): boolean =>
  starts.isConfigured && starts.nearest.installed !== null && /\bfrom\s*['"]vitest['"]/.test(source);

/** Vite takes a second to start, and with no configuration it has seldom anything to add. */
function needsVite(file: SourceFile): boolean {
  const { path, source, starts } = file;
  if (isPlain || !starts.nearest.installed || (namedDialect(file) ?? 'vitest') !== 'vitest') return false;
  return starts.isConfigured || errors.has(path) || environmentIn(source) !== undefined || usesVite(codesOf(path));
}

const realPaths = asked.map((path) => readOr(() => relative('.', realpathSync(path)), path));
const files = [...new Set(realPaths)].map(
  (path): SourceFile => ({ path, source: readOr(() => readFileSync(path, 'utf8'), ''), starts: findStarts(path) }),
);
const follow = (paths: string[]): Promise<void> => addToGraph(esbuild, graph, paths);
await buildAll(
  files.filter((file) => !isForVite(file)),
  follow,
);

const configured = compileConfigured(
  files.filter(needsVite).map((file) => ({
    path: file.path,
    starts: [...file.starts.selective, file.starts.nearest],
    isDoubtful: namedDialect(file) === null,
  })),
  variables,
);
const plain = files.filter(({ path }) => !configured.get(path)?.compiled);
await buildAll(plain.filter(isForVite), follow);

const formatOf = (path: string): Recipe['format'] => (graph.get(path)?.format === 'cjs' ? 'cjs' : 'esm');

function dialectFor(file: SourceFile): Dialect {
  const compiled = configured.get(file.path)?.compiled;
  if (compiled) return 'vitest';
  return namedDialect(file) ?? (compiled === undefined && file.starts.hasGlobals ? 'vitest' : 'perfbot');
}

const scripts = new Map<string, FileSettings>();
for (const dialect of new Set(plain.map(dialectFor))) {
  const bundled = whatToBundle(graph, dialect === 'vitest');
  const written = plain.filter((file) => dialectFor(file) === dialect);
  for (const { path, source } of dialect === 'script' ? written : []) {
    const settings = scriptSettingsOf(path, source, modulesOf(graph, path), bundled.has(path));
    scripts.set(path, settings);
    if (!settings.script?.isNative) continue;
    // Node may well run what the compiler can't follow, and says why where it can't.
    errors.delete(path);
    writePlaceholder(stemOf(path) + extensionOf(formatOf(path)));
  }
  for (const format of ['esm', 'cjs'] as const) {
    const alike = written.filter(({ path }) => formatOf(path) === format && !scripts.get(path)?.script?.isNative);
    await buildAll(alike, (paths) => bundle(esbuild, { dialect, format, graph, bundled }, paths));
  }
}

function describe(file: SourceFile): CompiledFile {
  const { path } = file;
  const [dialect, outcome] = [dialectFor(file), configured.get(path)];
  const failure = outcome?.compiled ? outcome.compiled.errors : errors.get(path);
  const extension = extensionOf(outcome?.compiled ? 'esm' : formatOf(path));
  const program = failure === undefined ? { file: resolve(stemOf(path) + extension) } : { errors: failure };
  if (dialect === 'vitest') return describeVitestFile(file, outcome, program, codesOf(path));
  const runs = dialect === 'mitata' ? runsOf(modulesOf(graph, path)) : 'never';
  const settings = scripts.get(path) ?? { path, folder: '.', dialect, runs, warnings: [] };
  return { settings, flags: [], program, vitest: null };
}

const described = new Map(files.map((file) => [file.path, describe(file)]));
for (const [file, listed] of listTogether([...described.values()], variables)) file.listed = listed;
sendText(JSON.stringify(realPaths.map((path) => described.get(path))));
