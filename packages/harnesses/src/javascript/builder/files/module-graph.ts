// Finds what the files of benchmarks import, as far as the repository's own code reaches.
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import type { ImportKind, Plugin } from 'esbuild';
import { libraryOf } from '../../runner/files/libraries.js';
import { relative } from '../../runner/system/paths.js';
import { type Esbuild, FOR_NODE, plainFileOf } from '../esbuild.js';

export const HARNESS = /^(?:npm:)?(perfbot|vitest|mitata)(?:@[^/]*)?$/;
export const SCRIPT = /\.([cm]?[jt]s|[jt]sx)$/;
export const NEEDS_COMPILING = /\.([cm]?ts|[jt]sx)$/;

export interface Import {
  specifier: string;
  kind: ImportKind;
  /** Relative to the root. Null for a harness, a built-in module and what can't be found. */
  path: string | null;
}

export interface Module {
  format: 'esm' | 'cjs' | undefined;
  imports: Import[];
  /** Without its lines of comment. */
  code: string;
}

/** By path. Installed JavaScript is not in it. */
export type Graph = Map<string, Module>;

/** Only those that start a line, which are seldom part of a string. */
export const withoutComments = (source: string): string => source.replace(/^[ \t]*(\/\/.*|\/\*[\s\S]*?\*\/)/gm, '');

const OWN_RESOLUTION = 'perfbot';

function stopAtPackages(installed: Map<string, Import>): Plugin {
  return {
    name: 'perfbot',
    setup(build) {
      build.onResolve({ filter: /^/ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
        if (pluginData === OWN_RESOLUTION || kind === 'entry-point') return undefined;
        if (HARNESS.test(path) || libraryOf(path) || isBuiltin(path)) return { path, external: true };
        if (path.startsWith('.') && kind === 'import-statement' && !path.includes('node_modules')) return undefined;
        if (plainFileOf(path, resolveDir)?.includes('/node_modules/') === false) return undefined;
        const found = await build.resolve(path, { kind, importer, resolveDir, pluginData: OWN_RESOLUTION });
        // A call may never be reached.
        if (found.errors.length > 0) return kind === 'import-statement' ? undefined : { path, external: true };
        const target = relative('.', found.path);
        if (found.namespace !== 'file' || !/(^|\/)node_modules\//.test(target) || NEEDS_COMPILING.test(target))
          return undefined;
        const key = JSON.stringify([path, kind, target]);
        installed.set(key, { specifier: path, kind, path: target });
        return { path: key, external: true };
      });
      build.onLoad({ filter: /^/, namespace: 'file' }, ({ path }) =>
        SCRIPT.test(path) ? undefined : { contents: 'module.exports = {}' },
      );
    },
  };
}

export async function addToGraph(esbuild: Esbuild, graph: Graph, paths: string[]): Promise<void> {
  const installed = new Map<string, Import>();
  const { metafile } = await esbuild.build({
    ...FOR_NODE,
    entryPoints: paths.map((path, index) => ({ in: `./${path}`, out: String(index) })),
    format: 'esm',
    splitting: true,
    outdir: '.perfbot',
    write: false,
    metafile: true,
    plugins: [stopAtPackages(installed)],
  });
  for (const [path, { format, imports }] of Object.entries(metafile.inputs)) {
    graph.set(path, {
      format,
      imports: imports.map(
        ({ path: target, original, kind, external }) =>
          installed.get(target) ?? { specifier: original ?? target, kind, path: external ? null : target },
      ),
      code: SCRIPT.test(path) ? withoutComments(readFileSync(path, 'utf8')) : '',
    });
  }
}

/** The file's own module first, and then all that it leads to. */
export function modulesOf(graph: Graph, path: string): Module[] {
  const paths = new Set([path]);
  for (const one of paths) for (const { path: target } of graph.get(one)?.imports ?? []) if (target) paths.add(target);
  return [...paths].flatMap((one) => graph.get(one) ?? []);
}

export const harnessesOf = ({ imports }: Module): string[] =>
  imports.flatMap(({ specifier }) => HARNESS.exec(specifier)?.[1] ?? []);
