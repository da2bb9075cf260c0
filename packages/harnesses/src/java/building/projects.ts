// Which tool builds each benchmark file, and from where.
import { posix } from 'node:path';
import type { SandboxFiles } from '@perfbot/sandbox';
import { isOwnCode } from '../../common/repository-files.js';
import { isIn } from './manifest.js';
import { type Poms, withoutComments } from './poms.js';

const MAX_BYTES = 4 * 1024 ** 2;
const GLOBS = ['**/pom.xml', '**/{build,settings}.gradle', '**/{build,settings}.gradle.kts'];

export const BUILD_FILE = /(?:^|\/)(?:pom\.xml|(?:build|settings)\.gradle(?:\.kts)?)$/;
/** Projects that are only some test's input, or a template. */
export const NOT_BUILT = /(?:^|\/)src\/(?:it|\w+\/(?:resources|projects))\//;

/** One run of a tool. */
export interface Project {
  tool: 'maven' | 'gradle';
  /** Maven builds all of its modules together, so for it this is the root. */
  folder: string;
  /** The folders of the nearest build files. */
  modules: string[];
  /** All their modules are built too. */
  isWhole?: boolean;
  files: string[];
}

export interface BuildFiles {
  poms: Poms;
  /** By folder, the text of its Gradle scripts. */
  scripts: Map<string, string>;
  settings: string[];
}

export async function readBuildFiles(files: SandboxFiles): Promise<BuildFiles> {
  const found: BuildFiles = { poms: new Map(), scripts: new Map(), settings: [] };
  for (const { path } of await files.list(GLOBS, ['.git', 'node_modules', 'target'])) {
    if (!isOwnCode(path) || NOT_BUILT.test(path)) continue;
    const [folder, text] = [posix.dirname(path), (await files.read(path, MAX_BYTES, path))?.toString() ?? ''];
    if (path.endsWith('.xml')) found.poms.set(folder, withoutComments(text));
    else found.scripts.set(folder, (found.scripts.get(folder) ?? '') + text);
    if (posix.basename(path).startsWith('settings.')) found.settings.push(folder);
  }
  return found;
}

const nearest = (folders: Iterable<string>, path: string): string | undefined =>
  [...folders]
    .filter((folder) => isIn(folder, path))
    .sort((a, b) => (a === '.' ? 1 : b === '.' ? -1 : b.length - a.length))[0];

/** Null for a file that lies in no project. */
function placeOf(path: string, { poms, scripts, settings }: BuildFiles): Omit<Project, 'files'> | null {
  const module = nearest([...poms.keys(), ...scripts.keys()], path);
  if (module === undefined) return null;
  const [pom, script] = [poms.get(module), scripts.get(module)];
  const isGradle = pom === undefined || (/jmh/i.test(script ?? '') && !/jmh/i.test(pom));
  if (!isGradle) return { tool: 'maven', folder: '.', modules: [module] };
  return { tool: 'gradle', folder: nearest(settings, path) ?? module, modules: [module] };
}

export function projectsOf(paths: string[], buildFiles: BuildFiles): Project[] {
  const projects = new Map<string, Project>();
  for (const path of paths) {
    const place = placeOf(path, buildFiles);
    if (!place) continue;
    const key = `${place.tool} ${place.folder}`;
    const { modules = [], files = [] } = projects.get(key) ?? {};
    projects.set(key, { ...place, modules: [...new Set([...modules, ...place.modules])], files: [...files, path] });
  }
  return [...projects.values()];
}

/** Whether Maven must compile tests: the benchmarks are among them, or use those of another module. */
export function needsTests({ modules, files }: Project, poms: Poms): boolean {
  const usesTestJar = (folder: string): boolean =>
    /<type>\s*test-jar|<classifier>\s*tests/.test(poms.get(folder) ?? '');
  return files.some((path) => !/(?:^|\/)src\/main\//.test(path)) || (files.length > 0 && modules.some(usesTestJar));
}

/** For a snippet: the named folders, or else the root's project, or else the topmost ones. */
export function librariesOf(named: string[] | undefined, buildFiles: BuildFiles): Project[] {
  const all = [...buildFiles.poms.keys(), ...buildFiles.scripts.keys()];
  const topmost = all.filter((folder) => !all.some((other) => other !== folder && isIn(other, folder)));
  const folders = named?.map((one) => posix.join(one, '.').replace(/\/$/, '')) ?? topmost;
  return projectsOf(
    folders.map((folder) => posix.join(folder, 'src')),
    buildFiles,
  ).map((project) => ({ ...project, files: [], isWhole: !named }));
}
