// What the files of benchmarks need of an install and of a build. Where that is in doubt, they need it.
import { readdirSync } from 'node:fs';
import { join, relative } from '../../runner/system/paths.js';
import { loadEsbuild } from '../esbuild.js';
import { dependencyNames, foldersAbove, foldersUnder, isUnder, type Package, readPackage } from '../packages.js';
import { type Project, packagesOf, readProject } from '../project.js';
import { mayBeAlias } from './aliases.js';
import { followImports, type Import, SCRIPT } from './follow-imports.js';
import { codeOf, FOR_TESTS, namesBuiltFile, otherLoads } from './other-loads.js';
import { ownNames } from './own-names.js';
import { isRival, publishedCopies } from './published-copies.js';

export interface Needs {
  /** The root's, and then each that holds a file that the benchmarks load. */
  projects: Project[];
  files: string[];
  imports: Import[];
  /** These can't be parsed, and so may need anything. */
  unparsed: string[];
  /** Some file loads by a computed name, which may be any package's. */
  mayImportAnyPackage: boolean;
  /** Or it may be any file's. */
  mayLoadAnyFile: boolean;
  /** Links from a project's `node_modules` to the repository's own code, for names that it takes from the registry. */
  links: Record<string, string>;
}

const filesIn = (dir: string): string[] => readdirSync(dir).map((name) => join(dir, name));

/** Adds the packages in these folders that no project has yet. */
export function withProjects(known: Project[], folders: string[]): Project[] {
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

export async function findNeeds(root: Project, benchmarks: string[]): Promise<Needs> {
  const esbuild = await loadEsbuild();
  const vite = viteConfigsOf(benchmarks);
  // Vite reads no paths from a tsconfig unless it is told to.
  const heedsTsconfig = vite === '' || /alias|tsconfig-?paths/i.test(vite);
  const entries = new Set(benchmarks);
  const folders = new Set(benchmarks.flatMap(foldersAbove));
  const links: Needs['links'] = {};

  // What is found may add files, projects and links, with which the imports lead further.
  for (;;) {
    const sizes = (): number => entries.size + withProjects([root], [...folders]).length;
    const before = sizes();
    const projects = withProjects([root], [...folders]);
    const own = ownNames(projects);
    const linkOf = (user: Package, name: string): string => join(user.dir, 'node_modules', name);
    const published = publishedCopies(projects, own).filter(({ user, name }) => !links[linkOf(user, name)]);
    const isPublished = (name: string, importer: string): boolean =>
      published.some((one) => one.name === name && isUnder(importer, one.user.dir));
    const { imports, unparsed } = await followImports(esbuild, [...entries], { own, isPublished, heedsTsconfig });

    const files = [...new Set([...entries, ...imports.flatMap(({ kind, target }) => (kind === 'file' ? target : []))])];
    const loads = files.map((file) => otherLoads(file, entries.has(file), imports, [...own.keys()]));
    for (const folder of files.flatMap(foldersAbove)) folders.add(folder);
    for (const home of new Set(loads.flatMap(({ folder }) => folder ?? []))) {
      for (const folder of [home, ...foldersUnder(home)].filter((one) => !FOR_TESTS.test(`${relative(home, one)}/`))) {
        folders.add(folder);
        for (const path of filesIn(folder)) if (SCRIPT.test(path)) entries.add(path);
      }
    }
    for (const { kind, target } of imports)
      if (kind === 'missing' && target.includes('node_modules/'))
        folders.add(join(target.split('node_modules/')[0] ?? '', '.'));

    if (sizes() > before) continue;

    const programs = entries.size > benchmarks.length ? [[...entries]] : benchmarks.map((file) => [file]);
    const hiding = published.filter((copy) => !isRival(copy, programs, imports, unparsed));
    for (const { user, name } of hiding) links[linkOf(user, name)] = own.get(name) ?? '.';
    if (hiding.length > 0) continue;
    const declared = new Set(projects.flatMap(packagesOf).flatMap(({ manifest }) => dependencyNames(manifest)));
    const hasAlias = imports.some(
      (one) => one.kind === 'package' && !declared.has(one.target) && mayBeAlias(one, vite),
    );
    const mayImportAnyPackage = hasAlias || loads.some(({ isComputed }) => isComputed);
    const mayLoadAnyFile = hasAlias || namesBuiltFile(vite) || loads.some((one) => one.mayLoadAnyFile);
    return { projects, files, imports, unparsed, mayImportAnyPackage, mayLoadAnyFile, links };
  }
}

/** The files that the benchmarks import, and that a build has yet to make. */
export const missingFiles = ({ imports }: Needs): string[] =>
  imports.flatMap(({ kind, target }) => (kind === 'missing' && !target.includes('node_modules/') ? target : []));
