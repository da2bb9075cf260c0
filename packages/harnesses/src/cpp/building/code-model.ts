// Reads what CMake's file API says of a configured project.
import { posix } from 'node:path';
import { StepError } from '@perfbot/contracts';
import { z } from 'zod';
import type { BuildSandbox } from '../../harness.js';
import { commandLine, readFile } from './commands.js';

const fragments = z.array(z.object({ fragment: z.string() })).default([]);
const paths = z.array(z.object({ path: z.string() })).default([]);

const modelSchema = z.object({
  paths: z.object({ source: z.string(), build: z.string() }),
  configurations: z.array(z.object({ name: z.string(), targets: z.array(z.object({ jsonFile: z.string() })) })),
});

const targetSchema = z.object({
  id: z.string(),
  name: z.string(),
  type: z.string(),
  paths: z.object({ source: z.string() }),
  artifacts: paths,
  dependencies: z.array(z.object({ id: z.string() })).default([]),
  link: z.object({ commandFragments: fragments }).optional(),
  sources: z.array(z.object({ path: z.string(), compileGroupIndex: z.number().optional() })).default([]),
  compileGroups: z
    .array(
      z.object({
        language: z.string(),
        compileCommandFragments: fragments,
        includes: z.array(z.object({ path: z.string(), isSystem: z.boolean().optional() })).default([]),
        defines: z.array(z.object({ define: z.string() })).default([]),
      }),
    )
    .default([]),
});

/** Paths are relative to the checkout, where they lie in it. */
export interface Target {
  name: string;
  type: string;
  /** With its last slash. */
  folder: string;
  artifact: string;
  /** Direct or not. */
  dependencies: Target[];
  /** The words of its link, but for its objects. */
  linked: string[];
  /** All that it lists, with headers and the sources that a unity build includes. */
  files: string[];
  /** Those that are compiled to objects as C++. `flags` are shell words. */
  sources: { path: string; flags: string }[];
}

export const QUERY = '.cmake/api/v1/query/codemodel-v2';

function decode<Value>(schema: z.ZodType<Value>, text: string): Value {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new StepError('CMake left no description of the project. It must be release 3.15 or later.');
  }
}

export async function readTargets(sandbox: BuildSandbox, build: string): Promise<Target[]> {
  const reply = posix.join(build, '.cmake/api/v1/reply');
  const [file] = await sandbox.files.list([`${reply}/codemodel-v2-*.json`]);
  const model = decode(modelSchema, file ? await readFile(sandbox, file.path) : '');
  const configuration = model.configurations.find(({ name }) => name === 'Release') ?? model.configurations[0];
  const place = (from: string, path: string): string => {
    const full = posix.resolve(from, path);
    const relative = posix.relative(sandbox.folders.work, full);
    return relative.startsWith('../') ? full : relative;
  };

  const targets = new Map<string, { target: Target; needs: string[] }>();
  for (const { jsonFile } of configuration?.targets ?? []) {
    const one = decode(targetSchema, await readFile(sandbox, `${reply}/${jsonFile}`));
    const flags = one.compileGroups.map(({ language, compileCommandFragments, includes, defines }) => {
      const words = [
        ...defines.map(({ define }) => `-D${define}`),
        ...includes.flatMap(({ path, isSystem }) => [isSystem ? '-isystem' : '-I', path]),
      ];
      const all = [commandLine(words), ...compileCommandFragments.map(({ fragment }) => fragment)];
      const isPrecompiledHeader = all.some((one) => one.includes('-x c++-header'));
      return language === 'CXX' && !isPrecompiledHeader ? all.join(' ') : undefined;
    });
    const target: Target = {
      name: one.name,
      type: one.type,
      folder: place(model.paths.source, one.paths.source).replace(/(?<=.)$/, '/'),
      artifact: place(model.paths.build, one.artifacts[0]?.path ?? ''),
      dependencies: [],
      linked: one.link?.commandFragments.flatMap(({ fragment }) => fragment.replaceAll('"', '').split(' ')) ?? [],
      files: one.sources.map(({ path }) => place(model.paths.source, path)),
      sources: one.sources.flatMap(({ path, compileGroupIndex = -1 }) => {
        const own = flags[compileGroupIndex];
        return own === undefined ? [] : { path: place(model.paths.source, path), flags: own };
      }),
    };
    targets.set(one.id, { target, needs: one.dependencies.map(({ id }) => id) });
  }
  for (const { target, needs } of targets.values()) {
    const reached = new Set(needs);
    for (const id of reached) for (const next of targets.get(id)?.needs ?? []) reached.add(next);
    target.dependencies = [...reached].flatMap((id) => targets.get(id)?.target ?? []);
  }
  return [...targets.values()].map(({ target }) => target);
}
