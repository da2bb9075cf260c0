// Most of the time that a file takes to load goes on Node and on packages, so files that are alike share a process.
import type { FileToList, Listed } from '../../runner/files/settings.js';
import { ask } from '../system/child.js';
import type { CompiledFile } from './compiled-file.js';

/** What a file has loaded stays in memory. */
const FILES_IN_PROCESS = 50;
const TIME_LIMIT_MS = 60_000;

/** One that fails here is left out, and gets a launch of its own, which says why. */
export function listTogether(files: CompiledFile[], env: Record<string, string>): Map<CompiledFile, Listed> {
  const groups = new Map<string, { file: CompiledFile; toList: FileToList }[]>();
  for (const file of files) {
    const { settings, flags, program } = file;
    // The other harnesses' files are scripts, which do as they like with their process.
    if (settings.dialect !== 'vitest' || 'errors' in program) continue;
    const key = JSON.stringify([settings.folder, flags, { ...settings.vitest, usesWorker: undefined }]);
    groups.set(key, [...(groups.get(key) ?? []), { file, toList: { compiledFile: program.file, settings } }]);
  }

  const lists = new Map<CompiledFile, Listed>();
  for (let left of groups.values()) {
    // Where process after process dies at once, the fault is not one file's.
    for (let fruitless = 0; left.length > 1 && fruitless < 2; ) {
      const some = left.slice(0, FILES_IN_PROCESS);
      const answers = ask<FileToList[], Listed | null>(
        new URL('../../runner/files/list-files.js', import.meta.url),
        some.map(({ toList }) => toList),
        { env, flags: some[0]?.file.flags, timeout: TIME_LIMIT_MS },
      );
      for (const [index, { file }] of some.entries()) if (answers[index]) lists.set(file, answers[index]);
      fruitless = answers.length > 0 ? 0 : fruitless + 1;
      left = left.slice(Math.min(answers.length + 1, some.length));
    }
  }
  return lists;
}
