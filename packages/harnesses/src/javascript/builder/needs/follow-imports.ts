// Follows the imports of files through the repository's own code, before anything is installed or built.

import { mkdtempSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { tmpdir } from 'node:os';
import type { BuildFailure, Plugin } from 'esbuild';
import { join, nativePath, relative, resolve } from '../../runner/system/paths.js';
import { type Esbuild, FOR_NODE, plainFileOf } from '../esbuild.js';
import { isUnder } from '../packages.js';
import { tryLink } from '../system/links.js';

export const SCRIPT = /\.([cm]?[jt]s|[jt]sx)$/;
export const PACKAGE_NAME = /^(@[\w-][\w.-]*\/)?[\w-][\w.-]*$/;

export interface Import {
  importer: string;
  specifier: string;
  /** `missing` is a path, or a package of the repository, that leads to no file. */
  kind: 'file' | 'package' | 'missing';
  /** A path from the repository's root, or a package's name. */
  target: string;
}

export interface Resolution {
  /** The folders of the repository's own packages, by the names that lead there. */
  own: Map<string, string>;
  /** Whether that importer gets a published copy all the same. */
  isPublished(name: string, importer: string): boolean;
  heedsTsconfig: boolean;
}

const OWN_RESOLUTION = 'perfbot';

function recorder({ own, isPublished }: Resolution, imports: Import[]): Plugin {
  return {
    name: 'perfbot',
    setup(build) {
      build.onResolve({ filter: /^/ }, async ({ path: specifier, kind, importer: from, resolveDir, pluginData }) => {
        if (pluginData === OWN_RESOLUTION || kind === 'entry-point') return undefined;
        if (isBuiltin(specifier) || /^(perfbot$|data:)/.test(specifier)) return { external: true };
        const importer = relative('.', from);
        const name = /^(?:npm:)?((?:@[^/]*\/)?[^./][^/@]*)/.exec(specifier)?.[1];
        const ask = async (): Promise<string | null> => {
          const found = await build.resolve(specifier, { kind, resolveDir, pluginData: OWN_RESOLUTION });
          return found.errors.length === 0 && !found.external ? found.path : null;
        };
        const file = plainFileOf(specifier, resolveDir) ?? (await ask());
        const path = file ? relative('.', file) : '..';
        const isOwn = !name || !isPublished(name, importer);
        if (isOwn && isUnder(path, '.') && !path.includes('node_modules/')) {
          imports.push({ importer, specifier, kind: 'file', target: path });
          return SCRIPT.test(path) ? { path: nativePath(resolve(path)) } : { external: true };
        }
        const place = name ? isOwn && own.get(name) : relative('.', resolve(resolveDir, specifier)) || '.';
        if (place) imports.push({ importer, specifier, kind: 'missing', target: place });
        else imports.push({ importer, specifier, kind: 'package', target: name ?? specifier });
        return { external: true };
      });
    },
  };
}

/** `unparsed` are the files that can't be parsed, and so may import anything. */
export async function followImports(
  esbuild: Esbuild,
  files: string[],
  resolution: Resolution,
): Promise<{ imports: Import[]; unparsed: string[] }> {
  const links = mkdtempSync(join(tmpdir(), 'packages-'));
  for (const [name, dir] of resolution.own) if (PACKAGE_NAME.test(name)) tryLink(join(links, name), dir);
  const imports: Import[] = [];
  try {
    await esbuild.build({
      ...FOR_NODE,
      target: 'esnext',
      absWorkingDir: process.cwd(),
      entryPoints: files.map((path, index) => ({ in: `./${path}`, out: String(index) })),
      format: 'esm',
      splitting: true,
      outdir: '.perfbot',
      write: false,
      nodePaths: [links],
      ...(!resolution.heedsTsconfig && { tsconfigRaw: {} }),
      plugins: [recorder(resolution, imports)],
    });
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    // These come once every file has been read.
    const faults = errors?.filter(({ text }) => !/^No matching export|top-level await/i.test(text));
    return { imports, unparsed: faults?.flatMap(({ location }) => location?.file ?? files) ?? files };
  }
  return { imports, unparsed: [] };
}
