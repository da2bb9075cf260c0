// Has a project's Vite find, load and transform each module as it would for vitest, short of turning imports into
// getters. esbuild then only links them.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { OnLoadResult, OnResolveArgs, OnResolveResult, PartialMessage, Plugin } from 'esbuild';
import { dirname, isAbsolute, relative } from '../../../runner/system/paths.js';
import { interopOf } from '../bridge-plugin.js';
import { SCRIPT, withoutComments } from '../module-graph.js';
import { withPlace } from '../place.js';
import { isCommonJs } from '../what-to-bundle.js';
import type { Project, SourceMap, ViteServer } from './vitest-types.js';

/** They prepare code for a browser or for vitest's worker. */
const LEFT_OUT = /^(vite:import-analysis|vitest:(mocks|.*-replacer))$/;

/** From Vite 8, plugins choose their modules by this. */
const MODULE_TYPE = /\.(?:[cm]?(ts)|([jt]sx|json))$/;

export const serverOf = (project: Project): ViteServer => (project.vite ?? project.server) as ViteServer;

export interface Transformed {
  /** By the module's id. */
  code: Map<string, string>;
  /** The bundled modules that each imports. */
  imports: Map<string, Set<string>>;
}

const isOwnCommonJs = (file: string): boolean =>
  isCommonJs(file) && /\b(module\.exports\b|exports[.[,]|require\()/.test(readFileSync(file, 'utf8'));

function messageOf(error: unknown, file: string): PartialMessage {
  const { message, loc, frame } = error as { message: string; loc?: { line: number; column: number }; frame?: string };
  const text = [message, frame].filter(Boolean).join('\n');
  return { text, location: { file, line: loc?.line ?? 1, column: loc?.column ?? 0 } };
}

/** `root` is the checkout's, and `ssr` is false for code that runs with a DOM. */
export function vitePlugin(project: Project, ssr: boolean, root: string, entries: string[], seen: Transformed): Plugin {
  const { config, environments = {}, pluginContainer: container } = serverOf(project);
  for (const { plugins } of [config, ...Object.values(environments)])
    for (const plugin of plugins) if (LEFT_OUT.test(plugin.name) && plugin.transform) plugin.transform = () => null;

  async function resolve({ path, importer, kind }: OnResolveArgs): Promise<OnResolveResult> {
    if (isBuiltin(path)) return { path, external: true };
    // vitest gives a module Node's own `require`.
    if (kind === 'require-call' || kind === 'require-resolve') {
      try {
        return { path: createRequire(importer).resolve(path), external: true };
      } catch {
        return { path, external: true };
      }
    }
    let found = await container.resolveId(path, importer, { ssr });
    // What Vite's optimizer bundles may be out of date or not yet there. A scan finds the package itself.
    if (found?.id.startsWith(config.cacheDir)) found = await container.resolveId(path, importer, { ssr, scan: true });
    // A call may never be reached.
    if (!found && kind !== 'dynamic-import') return { errors: [{ text: `Could not resolve "${path}"` }] };
    if (!found || (found.external && !isAbsolute(found.id))) return { path: found?.id ?? path, external: true };

    const id = found.id.replace(/\?v=\w+$/, '');
    const isFile = isAbsolute(id) && !id.includes('\0') && existsSync(id);
    if (isFile && SCRIPT.test(id) && !entries.includes(id)) {
      const isExternal = await (project._resolver ?? project.vitenode)?.shouldExternalize(id);
      if (isExternal ? isCommonJs(id) : isOwnCommonJs(id)) return interopOf(id, path, seen.code.get(importer));
      if (isExternal) return { path: pathToFileURL(id).href, external: true };
    }
    seen.imports.set(importer, (seen.imports.get(importer) ?? new Set<string>()).add(id));
    return { path: id, namespace: isFile ? 'file' : 'vite' };
  }

  async function transform(id: string): Promise<OnLoadResult> {
    const file = id.replace(/\?.*/s, '');
    const own = isAbsolute(file) ? relative(root, file) : id;
    try {
      const found = await container.load(id, { ssr });
      const loaded = typeof found === 'string' ? { code: found } : found;
      const source = loaded?.code ?? readFileSync(file, 'utf8');
      const moduleType = loaded?.moduleType ?? MODULE_TYPE.exec(id)?.slice(1).join('');
      const { code = source, map } =
        (await container.transform(source, id, { ssr, inMap: loaded?.map, moduleType })) ?? {};
      seen.code.set(id, withoutComments(code));
      return {
        contents: (withPlace(code, own, entries.includes(id)) ?? code) + commentOf(map, file),
        // As TypeScript, a module may pass on the name of a type, which no longer exists.
        loader: /\.[cm]?tsx?$/.test(file) ? 'ts' : 'js',
        resolveDir: isAbsolute(file) ? dirname(file) : root,
      };
    } catch (error) {
      return { errors: [messageOf(error, own)] };
    }
  }

  // A build that fails is repeated for halves of its files.
  const transformed = new Map<string, Promise<OnLoadResult>>();
  return {
    name: 'vite',
    setup(build) {
      build.onResolve({ filter: /^/ }, resolve);
      build.onLoad({ filter: /^/ }, ({ path }) => {
        if (!transformed.has(path)) transformed.set(path, transform(path));
        return transformed.get(path);
      });
    },
  };
}

function commentOf(map: SourceMap | null | undefined, file: string): string {
  if (!map?.mappings || map.sources?.length !== 1 || !isAbsolute(file)) return '';
  const own = { ...map, sources: [pathToFileURL(file).href], sourceRoot: undefined, sourcesContent: undefined };
  return `\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(JSON.stringify(own)).toString('base64')}`;
}
