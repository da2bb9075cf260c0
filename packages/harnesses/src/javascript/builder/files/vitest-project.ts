// Works out where vitest would be started for a file, and under which configuration.
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import picomatch from 'picomatch';
import { dependencyNames, readPackage } from '../packages.js';
import type { Summary } from './config-summary.js';
import type { ConfigReader } from './read-config.js';

export interface VitestProject {
  /** The working directory. */
  folder: string;
  /** Where vitest is installed, if it is. */
  vitest: string | null;
  /** Which of several projects the file runs in. */
  name: string | null;
  hasGlobals: boolean;
  /** Why slices won't do. It follows "because". */
  need: string | null;
}

const named = (stems: string[], extensions: string[]): string[] =>
  stems.flatMap((stem) => extensions.map((one) => `${stem}.${one}`));
const EXTENSIONS = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'];
const CONFIGS = named(['vitest.config', 'vite.config'], EXTENSIONS);
const WORKSPACES = named(['vitest.workspace', 'vitest.projects'], [...EXTENSIONS, 'json']);
const PROJECT_CONFIG = /^vite(st)?\.(.+\.)?config\./;

function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === '.' ? ['.'] : [folder, ...foldersAbove(folder)];
}

const fileIn = (folders: string[], names: string[]): string | undefined =>
  folders.flatMap((folder) => names.map((name) => join(folder, name))).find((path) => existsSync(path));

const startsVitest = (folder: string): boolean =>
  Object.values(readPackage(folder)?.manifest.scripts ?? {}).some((script) => /\bvitest\b/.test(script));

/** One configuration file, or one project that is written in it. Without a summary, it could not be run. */
interface Layer {
  file: string;
  summary: Summary | null;
}

function holds({ root, include }: Summary, folder: string, path: string): boolean {
  const inside = relative(resolve(folder, root), path);
  return !inside.startsWith('../') && (include === null || picomatch(include, { dot: true })(inside));
}

/** The projects that would run the file, each as the layers that make it up. */
async function projectsFor(path: string, list: Layer, parent: Layer[], read: ConfigReader): Promise<Layer[][]> {
  const base = dirname(list.file);
  const layerOf = async (file: string): Promise<Layer> => ({ file, summary: await read(file) });
  const found: Layer[][] = [];
  for (const project of list.summary?.projects ?? []) {
    if (typeof project !== 'string') {
      const own = { file: list.file, summary: project };
      const extended = typeof project.extends === 'string' ? [await layerOf(join(base, project.extends))] : [];
      if (holds(project, base, path)) found.push([own, ...(project.extends === true ? parent : extended)]);
      continue;
    }
    if (project.startsWith('!')) continue;
    const matches = picomatch(relative('.', resolve(base, project)) || '.');
    for (const folder of foldersAbove(path)) {
      const own = matches(folder) ? fileIn([folder], CONFIGS) : undefined;
      if (matches(folder) && !own) found.push([]);
      const configs = readdirSync(folder).filter((name) => PROJECT_CONFIG.test(name) || WORKSPACES.includes(name));
      for (const file of own ? [own] : configs.map((name) => join(folder, name)).filter((one) => matches(one))) {
        const layer = await layerOf(file);
        if (WORKSPACES.some((name) => file.endsWith(name)))
          found.push(...(file === list.file ? [] : await projectsFor(path, layer, parent, read)));
        else if (!layer.summary || holds(layer.summary, folder, path)) found.push([layer]);
      }
    }
  }
  return found;
}

function needOf(layers: Layer[]): string | null {
  const layer = layers.find(({ summary }) => summary === null || summary.needs.length > 0);
  if (!layer) return null;
  const { file, summary } = layer;
  return summary
    ? `${file} has ${new Intl.ListFormat('en-GB').format(summary.needs)}`
    : `${file} can't be read without it`;
}

export async function findVitestProject(path: string, read: ConfigReader): Promise<VitestProject> {
  const folders = foldersAbove(path);
  const manifest = fileIn(folders, ['node_modules/vitest/package.json']);
  const layersIn = async (some: string[], names: string[]): Promise<Layer[]> => {
    const file = fileIn(some, names);
    return file ? [{ file, summary: await read(file) }] : [];
  };
  const projectAt = (folder: string, layers: Layer[], name: string | null = null): VitestProject => ({
    folder,
    vitest: manifest ? dirname(manifest) : null,
    name,
    hasGlobals: layers.some(({ summary }) => summary?.hasGlobals),
    need: needOf(layers),
  });

  // Projects are run from the folder that lists them, unless a package on the way starts vitest itself.
  for (const folder of folders) {
    const config = await layersIn([folder], CONFIGS);
    const [list] = [...(await layersIn([folder], WORKSPACES)), ...config];
    if (list && !list.summary && !config.includes(list)) return projectAt(folder, [list]);
    const projects = list ? await projectsFor(path, list, config, read) : [];
    const chosen = projects.find((layers) => needOf(layers) === null) ?? projects[0];
    if (chosen) return projectAt(folder, chosen, chosen[0]?.summary?.name);
    if (startsVitest(folder)) break;
  }
  const folder =
    folders.find((one) => startsVitest(one) || fileIn([one], CONFIGS)) ??
    folders.find((one) => dependencyNames(readPackage(one)?.manifest ?? {}).includes('vitest')) ??
    '.';
  return projectAt(folder, await layersIn(folders.slice(folders.indexOf(folder)), CONFIGS));
}
