// Which folders CMake may be started on.
import { posix } from 'node:path';
import { StepError } from '@perfbot/contracts';
import { folderOf } from '../../common/repository-files.js';
import type { BuildSandbox } from '../../harness.js';
import { foldersAbove, isCMakeLists, isOwn, VENDORED, withoutComments } from '../paths.js';
import { readFile } from './commands.js';

const MAX_SCRIPTS = 2000;

export interface Project {
  /** The first that has benchmarks is used. */
  roots: string[];
  /** The text of the repository's own CMake files. */
  scripts: string;
}

/** `paths` are the files that the suite names. A snippet has none, and may find no root. */
export async function findProject(sandbox: BuildSandbox, paths: string[]): Promise<Project> {
  const listed = await sandbox.files.list(['**/CMakeLists.txt', '**/*.cmake'], ['.git', '.perfbot', ...VENDORED]);
  const texts = new Map<string, string>();
  for (const { path } of listed.filter((one) => isOwn(one.path)).slice(0, MAX_SCRIPTS))
    texts.set(path, withoutComments(await readFile(sandbox, path)));
  for (const path of paths.filter(isCMakeLists)) texts.set(path, withoutComments(await readFile(sandbox, path)));

  const isProject = (path: string): boolean => isCMakeLists(path) && /\bproject\s*\(/i.test(texts.get(path) ?? '');
  const topOf = (path: string): string[] =>
    foldersAbove(path)
      .filter((folder) => texts.has(`${folder}CMakeLists.txt`))
      .slice(0, 1);
  const projects = [...texts.keys()].filter(isProject);
  const tops = [...new Set((paths.length > 0 ? paths : [...projects, 'CMakeLists.txt']).flatMap(topOf))];
  const scripts = [...texts.values()].join('\n');
  if (paths.length === 0)
    return {
      scripts,
      roots: tops.filter((top) => !/(^|\/)(test|example|sample|bench)[^/]*\//i.test(top)).map(posix.normalize),
    };
  if (tops.length > 1)
    throw new StepError(`The suite's files belong to ${tops.length} CMake projects. Give each a suite of its own.`);

  // The benchmarks may be a project apart, which takes in the one above it.
  const isApart = (path: string): boolean =>
    paths.includes(path) || (/bench|perf/i.test(path) && /\.\.[/")\s]/.test(texts.get(path) ?? ''));
  const apart = projects.filter((path) => isApart(path) && topOf(path)[0] === tops[0]).map(folderOf);
  return { scripts, roots: [...new Set([...tops, ...apart])].map(posix.normalize) };
}
