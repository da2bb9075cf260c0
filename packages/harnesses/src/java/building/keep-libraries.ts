import { posix } from 'node:path';
import type { StepSandbox } from '@perfbot/sandbox';
import { shell } from '../../common/shell.js';
import { type Module, OWN_FOLDER } from './manifest.js';

const COPY = 'while [ $# -gt 0 ]; do [ ! -e "$1" ] || { mkdir -p "$2"; cp -RL "$1" "$2/"; }; shift 2; done';
const JAR = /^(.+?)-(\d.*)\.jar$/;

/** Copies what lies in a tool's cache into the checkout. The modules' paths then start there. */
export async function keepLibraries(
  sandbox: StepSandbox,
  root: string,
  modules: Module[],
): Promise<{ modules: Module[]; dependencies: Record<string, string> }> {
  const fromRoot = (path: string): string => posix.relative(root, path) || '.';
  const outside = [...new Set(modules.flatMap(({ classPath }) => classPath))].filter((path) =>
    fromRoot(path).startsWith('../'),
  );
  // Two libraries may have one name.
  const folders = new Map(outside.map((path, index) => [path, `${OWN_FOLDER}/lib/${index}`]));
  await shell(sandbox, COPY, ...[...folders].flat());
  const kept = (path: string): string =>
    folders.has(path) ? `${folders.get(path)}/${posix.basename(path)}` : fromRoot(path);
  return {
    modules: modules.map(({ folder, sources, classes, classPath }) => ({
      folder: fromRoot(folder),
      sources: sources.map(fromRoot),
      classes: classes.map(fromRoot),
      classPath: classPath.map(kept),
    })),
    dependencies: Object.fromEntries(
      outside.flatMap((path) => {
        const [, name, version] = JAR.exec(posix.basename(path)) ?? [];
        return name && version ? [[name, version]] : [];
      }),
    ),
  };
}
