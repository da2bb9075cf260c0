import { folderOf } from '../../common/repository-files.js';
import { shell } from '../../common/shell.js';
import type { BuildSandbox } from '../../harness.js';
import { isCMakeLists, isOwn } from '../paths.js';
import type { Target } from './code-model.js';

export const LIBRARY_FILE = /(^-l:?|\/|^)(lib)?(google_?|g)?benchmark(_main)?[_-]?d?(\.a|\.so[.\d]*)?$/;

export const isLibrary = ({ files, artifact, type }: Target): boolean =>
  type !== 'EXECUTABLE' && (LIBRARY_FILE.test(artifact) || holdsLibrary(files));

const holdsLibrary = (files: string[]): boolean => files.some((path) => path.endsWith('/benchmark_register.cc'));

/** Whether an entry's files lead to an executable. */
export function isNamed(paths: string[], { folder, files }: Pick<Target, 'folder' | 'files'>): boolean {
  const isAbove = (path: string): boolean => {
    const above = folderOf(path);
    return isCMakeLists(path) && folder.startsWith(above) && isOwn(folder.slice(above.length));
  };
  return paths.some((path) => files.includes(path) || isAbove(path));
}

/** Those of the files whose text matches an extended regular expression. */
export async function filesWith(sandbox: BuildSandbox, pattern: string, paths: string[]): Promise<Set<string>> {
  const list = await sandbox.write(`files-${crypto.randomUUID()}`, [...new Set(paths)].join('\0'));
  const found = await shell(sandbox, 'xargs -0 -r grep -slE -e "$1" -- < "$2" || true', pattern, list);
  return new Set(found.split('\n'));
}

/** Some projects link the library to everything, so an executable's sources must also speak of it. */
export async function chooseTargets(sandbox: BuildSandbox, targets: Target[], paths: string[]): Promise<Target[]> {
  const linking = targets.filter(
    ({ type, folder, linked, files, dependencies }) =>
      type === 'EXECUTABLE' &&
      isNamed(paths, { folder, files }) &&
      (linked.some((word) => LIBRARY_FILE.test(word)) || holdsLibrary(files) || dependencies.some(isLibrary)),
  );
  const sourcesOf = (target: Target): string[] =>
    [target, ...target.dependencies.filter(({ type }) => type === 'OBJECT_LIBRARY')].flatMap(({ files }) => files);
  const speaking = await filesWith(sandbox, 'BENCHMARK|benchmark::|include.*[Bb]ench', linking.flatMap(sourcesOf));
  return linking.filter((target) => sourcesOf(target).some((path) => speaking.has(path)));
}
