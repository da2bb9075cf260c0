// Compiles files under one start of vitest, in a process of its own because a configuration may do anything.

import { readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import type { Plugin } from 'esbuild';
import { BRIDGE, type VitestSettings } from '../../../runner/files/settings.js';
import { answer, question } from '../../../runner/system/parent.js';
import { nativePath, relativeTo, resolve } from '../../../runner/system/paths.js';
import { loadEsbuild } from '../../esbuild.js';
import { bridgePlugin } from '../bridge-plugin.js';
import { buildEach } from '../build-each.js';
import { optionsFor, stemOf } from '../bundle.js';
import { needInCode, usesWorker } from '../source-needs.js';
import type { Start } from './find-starts.js';
import { chooseFor, openVitest, projectOf } from './open-vitest.js';
import { environmentOf, flagsOf, needOf, settingsOf } from './read-project.js';
import { type Transformed, vitePlugin } from './vite-plugin.js';
import type { Project } from './vitest-types.js';

export interface ViteQuestion {
  start: Start;
  paths: string[];
  /** Those that are vitest's only if it has globals. */
  doubtful: string[];
}

export interface ViteFile {
  path: string;
  /** Null for a doubtful one that is not vitest's. */
  compiled: {
    errors: string | undefined;
    settings: VitestSettings;
    flags: string[];
    need: string | null;
  } | null;
}

export type ViteAnswer = ViteFile | { fault: string };

const OPENING_MS = 120_000;

const { start, paths, doubtful } = question<ViteQuestion>();
const root = resolve('.');
const before = { ...process.env };

function giveUp(error: unknown): never {
  const text = error instanceof Error ? error.message : inspect(error);
  answer<ViteAnswer>({ fault: relativeTo(root, text) });
  process.exit(0);
}

/** Each program starts with the project's set-up files. */
function entryPlugin({ config }: Project): Plugin {
  const importOf = (path: string): string => `import ${JSON.stringify(path)};`;
  return {
    name: 'entry',
    setup(build) {
      build.onResolve({ filter: /^perfbot-(entry|mark):/ }, ({ path }) => ({ path, namespace: 'entry' }));
      build.onLoad({ filter: /^perfbot-mark:/, namespace: 'entry' }, () => ({
        contents: `${BRIDGE}.api('vitest').endSetUp();`,
      }));
      build.onLoad({ filter: /^perfbot-entry:/, namespace: 'entry' }, ({ path }) => {
        const file = resolve(root, path.slice('perfbot-entry:'.length));
        return { contents: [...config.setupFiles, 'perfbot-mark:', file].map(importOf).join('\n') };
      });
    },
  };
}

async function compile(): Promise<void> {
  const esbuild = await loadEsbuild();
  const timer = setTimeout(giveUp, OPENING_MS, new Error('The configuration does not finish loading.'));
  const vitest = await openVitest(start);
  const all = (await (vitest.globTestSpecifications ?? vitest.globTestFiles)?.call(vitest)) ?? [];
  clearTimeout(timer);

  const files = paths.flatMap((path) => {
    const file = resolve(root, path);
    const chosen = chooseFor(file, all, vitest);
    const around = vitest.projects.filter(({ config }) => file.startsWith(`${config.root}/`));
    const project = chosen
      ? projectOf(chosen)
      : !start.isSelective &&
        (around.sort((a, b) => b.config.root.length - a.config.root.length)[0] ?? vitest.projects[0]);
    if (!project) return [];
    if (doubtful.includes(path) && !project.config.globals) {
      answer<ViteAnswer>({ path, compiled: null });
      return [];
    }
    const source = readFileSync(file, 'utf8');
    return { path, file, project, source, environment: environmentOf(project, file, source) };
  });

  for (const project of vitest.projects) {
    for (const ssr of [true, false]) {
      const alike = files.filter(
        (one) => one.project === project && ['jsdom', 'happy-dom'].includes(one.environment) !== ssr,
      );
      const seen: Transformed = { code: new Map(), imports: new Map() };
      const entries = alike.map(({ file }) => file);
      const plugins = [entryPlugin(project), bridgePlugin(), vitePlugin(project, ssr, root, entries, seen)];
      const errors = await buildEach(
        esbuild,
        alike.map(({ path }) => path),
        (some) =>
          esbuild.build({
            ...optionsFor('esm'),
            absWorkingDir: nativePath(root),
            entryPoints: some.map((path) => ({ in: `perfbot-entry:${path}`, out: stemOf(path) })),
            // Vite has applied the real one.
            tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true } },
            plugins,
          }),
      );
      for (const { path, file, source, environment } of alike) {
        const ids = new Set([file, ...project.config.setupFiles]);
        for (const id of ids) for (const imported of seen.imports.get(id) ?? []) ids.add(imported);
        const codes = [...ids].map((id) => seen.code.get(id) ?? '');
        const compiled = {
          errors: errors.has(path) ? relativeTo(root, errors.get(path) ?? '') : undefined,
          settings: { ...settingsOf(project, environment, source, before), usesWorker: usesWorker(codes) },
          flags: flagsOf(project),
          need: needOf(project, vitest, environment) ?? needInCode(codes),
        };
        answer<ViteAnswer>({ path, compiled });
      }
    }
  }
}

await compile().catch(giveUp);
process.exit(0);
