// What the files of benchmarks need of an install and of a build. Where that is in doubt, they need it.
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { loadEsbuild } from '../esbuild.js';
import { textOf } from '../package-manager.js';
import { dependencyNames, foldersUnder, isUnder, localDependencies, type Package, readPackage } from '../packages.js';
import { type Project, packagesOf, readProject } from '../project.js';
import { followImports, type Import, SCRIPT } from './follow-imports.js';
import { OUTPUT_FOLDERS } from './is-generated.js';

export interface Needs {
  /** The root's, and then each that holds a file that the benchmarks load. */
  projects: Project[];
  files: string[];
  imports: Import[];
  /** Some file loads by a computed name, which may be any package's. */
  mayImportAnyPackage: boolean;
  /** Or it may be any file's. */
  mayLoadAnyFile: boolean;
  /** Links from a project's `node_modules` to the repository's own code, for names that it takes from the registry. */
  links: Record<string, string>;
}

const COMPUTED =
  /(?<![\w$.])(require|import)\s*\(\s*(?!(['"`])[^'"`$\n]*\2\s*[,)])|\bcreateRequire\b|\bimport\.meta\.(glob|resolve)\b|['"](node:)?(child_process|worker_threads|cluster|vm)['"]/;
const READS_FILES = /['"](node:)?fs(\/promises|-extra)?['"]/;
const NAMES_OUTPUT = new RegExp(`(^|/)(${OUTPUT_FOLDERS})(/|$)|\\.(wasm|node)$`);
const BENCHMARK_FOLDER = /^(.*?\/)??_*(bench(es|marks?|marking)?|perf(ormance)?)_*(?=\/)/i;
const FOR_TESTS = /(^|\/)_*(tests?|spec|fixtures?)_*\//;

const codeOf = (file: string): string =>
  SCRIPT.test(file) ? textOf(file).replace(/^[ \t]*(\/\/|\/?\*).*$/gm, '') : '';
const literalsOf = (code: string): string[] =>
  [...code.matchAll(/['"`]([\w@./-]+)(?=['"`]|\$\{)/g)].map(([, text = '']) => text);
const filesIn = (dir: string): string[] => readdirSync(dir).map((name) => join(dir, name));
const foldersAbove = (path: string): string[] => (path === '.' ? [] : [...foldersAbove(dirname(path)), dirname(path)]);

/** Adds the packages in these folders that no project has yet. */
function withProjects(known: Project[], folders: string[]): Project[] {
  const projects = [...known];
  for (const dir of [...new Set(folders)].sort()) {
    const isKnown = projects.some((one) => one.dir === dir || one.workspaces.some((other) => other.dir === dir));
    const manifest = isKnown || !isUnder(dir, '.') ? null : readPackage(dir)?.manifest;
    if (manifest && (manifest.name || manifest.workspaces || dependencyNames(manifest).length > 0))
      projects.push(readProject(dir));
  }
  return projects;
}

/** The text of the configurations of Vite and vitest that may bear on these files. */
function viteConfigsOf(files: string[]): string {
  const configs = [...new Set(files.flatMap(foldersAbove))].flatMap(filesIn);
  return configs
    .filter((path) => /(^|\/)vite(st)?\.[\w.]*[jt]s$/.test(path))
    .map(codeOf)
    .join('\n');
}

/** A package outside the root's project that takes the repository's own name from the registry. */
function publishedUses(projects: Project[], own: Map<string, string>): { user: Package; name: string }[] {
  return projects
    .slice(1)
    .flatMap(packagesOf)
    .flatMap((user) => {
      const local = localDependencies(user).map(({ name }) => name);
      return dependencyNames(user.manifest)
        .filter((name) => own.has(name) && !local.includes(name) && !isUnder(own.get(name) ?? '.', user.dir))
        .map((name) => ({ user, name }));
    });
}

/** Null where they may need anything. */
export async function findNeeds(root: Project, benchmarks: string[]): Promise<Needs | null> {
  const esbuild = await loadEsbuild();
  const vite = viteConfigsOf(benchmarks);
  // Vite reads no paths from a tsconfig unless it is told to.
  const heedsTsconfig = vite === '' || /alias|tsconfig-?paths/i.test(vite);
  const entries = new Set(benchmarks);
  const folders = new Set(benchmarks.flatMap(foldersAbove));
  const links: Needs['links'] = {};

  for (;;) {
    const sizes = (): number => entries.size + withProjects([root], [...folders]).length + Object.keys(links).length;
    const before = sizes();
    const projects = withProjects([root], [...folders]);
    const packages = projects.flatMap(packagesOf);
    const own = new Map([
      ...packagesOf(root)
        .toReversed()
        .map(({ dir, manifest }) => [manifest.name ?? '', dir] as const),
      ...packages
        .flatMap(localDependencies)
        .flatMap(({ name, path }) => (isUnder(path, '.') && !/\.t(gz|ar)/.test(path) ? [[name, path] as const] : [])),
    ]);
    const linkOf = (user: Package, name: string): string => join(user.dir, 'node_modules', name);
    const published = publishedUses(projects, own).filter(({ user, name }) => !links[linkOf(user, name)]);
    const isPublished = (name: string, importer: string): boolean =>
      published.some((one) => one.name === name && isUnder(importer, one.user.dir));
    const imports = await followImports(esbuild, [...entries], { own, isPublished, heedsTsconfig });
    if (!imports) return null;

    const files = [...new Set([...entries, ...imports.flatMap(({ kind, target }) => (kind === 'file' ? target : []))])];
    let mayImportAnyPackage = false;
    let mayLoadAnyFile = literalsOf(vite).some((text) => NAMES_OUTPUT.test(text) && /\w\/\w.*\.\w+$/.test(text));
    for (const file of files) {
      for (const folder of foldersAbove(file)) folders.add(folder);
      const code = codeOf(file);
      const isComputed = COMPUTED.test(code);
      if (!isComputed && !READS_FILES.test(code)) continue;
      const followed = imports.filter(({ importer }) => importer === file).map(({ specifier }) => specifier);
      const literals = literalsOf(code).filter((text) => !followed.includes(text));
      mayLoadAnyFile ||= literals.some((text) => NAMES_OUTPUT.test(text) && !text.includes('node_modules'));
      if (!isComputed) continue;
      // A benchmark that computes a name, and names nothing outside its folder, loads that folder's files.
      const home = BENCHMARK_FOLDER.exec(file)?.[0];
      const leaves = (text: string): boolean =>
        own.has(text) || (text.startsWith('.') && !isUnder(join(dirname(file), text), home ?? '.'));
      mayImportAnyPackage = true;
      mayLoadAnyFile ||= !home || literals.some(leaves) || code.includes('process.cwd');
      for (const folder of home ? [home, ...foldersUnder(home)] : []) {
        folders.add(folder);
        for (const path of filesIn(folder)) if (SCRIPT.test(path)) entries.add(path);
      }
    }
    for (const { kind, target } of imports)
      if (kind === 'missing' && target.includes('node_modules/'))
        folders.add(join(target.split('node_modules/')[0] ?? '', '.'));

    // Beside the repository's code, a published copy is a rival. By itself, it would hide every change.
    for (const { user, name } of published) {
      const reachesCode = imports.some(
        ({ importer, kind, target }) =>
          isUnder(importer, user.dir) &&
          kind !== 'package' &&
          !isUnder(target, user.dir) &&
          !FOR_TESTS.test(target) &&
          !/\.json$|node_modules/.test(target),
      );
      if (!reachesCode) links[linkOf(user, name)] = own.get(name) ?? '.';
    }
    if (sizes() === before) return { projects, files, imports, mayImportAnyPackage, mayLoadAnyFile, links };
  }
}

/** The projects that hold these files, for where their imports can't be followed. */
export const projectsOf = (root: Project, files: string[]): Project[] =>
  withProjects([root], files.flatMap(foldersAbove));

/** The files that the benchmarks import, and that a build has yet to make. */
export const missingFiles = ({ imports }: Needs): string[] =>
  imports.flatMap(({ kind, target }) => (kind === 'missing' && !target.includes('node_modules/') ? target : []));
