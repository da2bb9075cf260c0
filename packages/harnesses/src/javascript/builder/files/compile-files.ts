// Turns each of the repository's files of benchmarks into one that Node can run, and reports on descriptor 4.
import { readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { type FileSettings, testsFileOf } from '../../runner/files/settings.js';
import { loadEsbuild } from '../esbuild.js';
import { buildEach } from './build-each.js';
import { bundle, extensionOf, type Recipe, stemOf } from './bundle.js';
import type { CompiledFile, FilesToCompile } from './compiled-file.js';
import { listTogether } from './list-together.js';
import { addToGraph, type Graph, modulesOf } from './module-graph.js';
import { dialectOf, needInCode, runsOf, usesVite, usesWorker } from './source-needs.js';
import { type Configured, compileConfigured } from './vitest/compile-configured.js';
import { findStarts } from './vitest/find-starts.js';
import { environmentIn } from './vitest/read-project.js';
import { whatToBundle } from './what-to-bundle.js';

const { paths: asked, variables }: FilesToCompile = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'));
const esbuild = await loadEsbuild();
const graph: Graph = new Map();

function readOr<Value>(read: () => Value, fallback: Value): Value {
  try {
    return read();
  } catch {
    return fallback;
  }
}

const realPaths = asked.map((path) => readOr(() => relative('.', realpathSync(path)), path));
const files = [...new Set(realPaths)].map((path) => ({
  path,
  source: readOr(() => readFileSync(path, 'utf8'), ''),
  starts: findStarts(path),
}));
type File = (typeof files)[number];

// A file that needs an alias or a plugin would only fail here, again and again while the list is halved.
const isForVite = ({ source, starts }: File): boolean =>
  starts.isConfigured && starts.nearest.installed !== null && /\bfrom\s*['"]vitest['"]/.test(source);
const graphOf = (some: File[]): Promise<Map<string, string>> =>
  buildEach(
    esbuild,
    some.map(({ path }) => path),
    (paths) => addToGraph(esbuild, graph, paths),
  );
const errors = await graphOf(files.filter((file) => !isForVite(file)));

/** Null where only vitest's configuration can tell. */
function namedDialect({ path, source }: File): FileSettings['dialect'] | null {
  if (graph.has(path)) return dialectOf(modulesOf(graph, path));
  return /['"]vitest['"]|\bdescribe\(/.test(source) ? 'vitest' : null;
}

const codesOf = (path: string): string[] => modulesOf(graph, path).map(({ code }) => code);

/** Vite takes a second to start, and with no configuration it has seldom anything to add. */
function needsVite(file: File): boolean {
  const { path, source, starts } = file;
  if (!starts.nearest.installed || (namedDialect(file) ?? 'vitest') !== 'vitest') return false;
  return starts.isConfigured || errors.has(path) || environmentIn(source) !== undefined || usesVite(codesOf(path));
}

const configured = compileConfigured(
  files.filter(needsVite).map((file) => ({
    path: file.path,
    starts: [...file.starts.selective, file.starts.nearest],
    isDoubtful: namedDialect(file) === null,
  })),
  variables,
);
const byVite = (outcome: Configured | undefined): Extract<Configured, { compiled: unknown }>['compiled'] =>
  outcome && 'compiled' in outcome ? outcome.compiled : null;
const others = files.filter(({ path }) => !byVite(configured.get(path)));
for (const [path, text] of await graphOf(others.filter(isForVite))) errors.set(path, text);

const formatOf = (path: string): Recipe['format'] => (graph.get(path)?.format === 'cjs' ? 'cjs' : 'esm');

function dialectFor(file: File): FileSettings['dialect'] {
  const outcome = configured.get(file.path);
  const hasGlobals = outcome && 'compiled' in outcome ? outcome.compiled !== null : file.starts.hasGlobals;
  return namedDialect(file) ?? (hasGlobals ? 'vitest' : 'perfbot');
}

for (const dialect of new Set(others.map(dialectFor))) {
  const bundled = whatToBundle(graph, dialect === 'vitest');
  for (const format of ['esm', 'cjs'] as const) {
    const alike = others.filter((one) => dialectFor(one) === dialect && formatOf(one.path) === format);
    const paths = alike.map(({ path }) => path).filter((path) => !errors.has(path));
    const failed = await buildEach(esbuild, paths, (some) =>
      bundle(esbuild, { dialect, format, graph, bundled }, some),
    );
    for (const [path, text] of failed) errors.set(path, text);
  }
}

function programOf(path: string, format: Recipe['format'], failure: string | undefined): CompiledFile['program'] {
  if (failure !== undefined) return { errors: failure };
  const file = resolve(stemOf(path) + extensionOf(format));
  rmSync(testsFileOf(file), { force: true });
  return { file };
}

function describe(file: File): CompiledFile {
  const { path, starts } = file;
  const dialect = dialectFor(file);
  const outcome = configured.get(path);
  const compiled = byVite(outcome);
  const program = compiled
    ? programOf(path, 'esm', compiled.errors)
    : programOf(path, formatOf(path), errors.get(path));
  if (dialect !== 'vitest') {
    const runs = dialect === 'mitata' ? runsOf(modulesOf(graph, path)) : 'never';
    // mitata's manual has people run it this way, so their files may call `gc`.
    const flags = dialect === 'mitata' ? ['--expose-gc'] : [];
    return { settings: { path, folder: '.', dialect, runs, warnings: [] }, flags, program, vitest: null };
  }

  const start = outcome?.start ?? starts.selective[0] ?? starts.nearest;
  const need = compiled ? compiled.need : needInCode(codesOf(path));
  const fault = outcome && 'fault' in outcome ? outcome.fault : null;
  const lack = start.installed ? fault && `does not start: ${fault.split('\n', 1)[0]}` : 'is not installed.';
  const isLacking = lack && (fault || starts.isConfigured || environmentIn(file.source));
  const own = compiled?.settings ?? { env: start.env, usesWorker: usesWorker(codesOf(path)) };
  return {
    settings: {
      path,
      folder: start.folder,
      dialect,
      runs: 'never',
      warnings: isLacking ? [`runs without its configuration, because vitest ${lack}`] : [],
      vitest: { ...own, installed: start.installed ?? undefined },
    },
    flags: compiled?.flags ?? [],
    program:
      fault && 'errors' in program ? { errors: `vitest does not start: ${fault}\n\n${program.errors}` } : program,
    vitest: start.installed ? { start, need, isByVite: compiled !== null } : null,
  };
}

const described = new Map(files.map((file) => [file.path, describe(file)]));
for (const [file, listed] of listTogether([...described.values()], variables)) file.listed = listed;
writeFileSync(4, JSON.stringify(realPaths.map((path) => described.get(path))));
