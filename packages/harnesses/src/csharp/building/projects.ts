import { posix } from 'node:path';
import type { StepSandbox } from '@perfbot/sandbox';
import { shell } from '../../common/shell.js';
import type { Sdk } from '../sdk.js';
import { listProjects, msbuild } from './msbuild.js';

export interface ProjectReference {
  path: string;
  /** What it gives the project that has it: an assembly, an analyzer or a source generator, other files, or only a build order. */
  kind: 'assembly' | 'analyzer' | 'files' | 'order';
  /** The one that it asks for, in place of the nearest. */
  framework?: string | undefined;
}

/** A project as MSBuild evaluates it, with all that it imports, for every framework of its that can run. */
export interface Project {
  /** From the root of the checkout. */
  path: string;
  assembly: string;
  packageId: string;
  frameworks: string[];
  packages: string[];
  references: ProjectReference[];
  isExecutable: boolean;
  isTest: boolean;
  isAnalyzer: boolean;
  /** It names an analyzer's file, which another project may have to build first. */
  namesAnalyzers: boolean;
  /** It compiles or refers to files from outside its folder. */
  hasOuterCode: boolean;
}

export const FIND_PROJECTS = `find . \\( -name '.?*' -o -name node_modules -o -name obj \\) -prune -o -type f -name '*.[cfv][sb]proj'`;

export async function findProjectFiles(sandbox: StepSandbox): Promise<string[]> {
  const found = (await shell(sandbox, `${FIND_PROJECTS} -print0`)).split('\0').filter(Boolean);
  return found.map((path) => path.slice('./'.length)).sort();
}

/** With all that they refer to. Leaves out the projects that can't be evaluated. The log says why. */
export async function describeProjects(sandbox: StepSandbox, sdk: Sdk, paths: string[]): Promise<Project[]> {
  if (paths.length === 0) return [];
  const { work, scratch, tools } = sandbox.folders;
  const facts = `${scratch}/projects.txt`;
  await msbuild(sandbox, sdk, [`${tools}/msbuild/Describe.proj`], {
    PerfbotProjects: await listProjects(sandbox, paths),
    PerfbotNewest: sdk.frameworks[0],
    PerfbotOutput: facts,
  });
  return parseFacts(await shell(sandbox, 'touch "$1"; cat "$1"; rm "$1"', facts), work);
}

function parseFacts(text: string, root: string): Project[] {
  const records = new Map<string, string>();
  for (const record of text.split(/^(?=project=)/m)) {
    const path = /^project=(.*)/.exec(record)?.[1];
    if (path?.startsWith(`${root}/`)) records.set(path, (records.get(path) ?? '') + record);
  }
  const projects = [...records].map(([path, record]): Project => {
    const facts = (name: string): string[] => record.match(new RegExp(`(?<=^${name}=).+`, 'gm')) ?? [];
    const list = (name: string, separator: RegExp): string[] => [
      ...new Set(facts(name).flatMap((fact) => fact.split(separator).filter(Boolean))),
    ];
    return {
      path: path.slice(root.length + 1),
      assembly: facts('assembly').at(-1) ?? '',
      packageId: facts('id')[0] ?? facts('assembly')[0] ?? '',
      frameworks: list('frameworks', /\s/),
      packages: list('packages', /\s/),
      references: list('references', /\|/).map((reference) => parseReference(reference, root)),
      isExecutable: /exe/i.test(facts('output').join()),
      isTest: /true/i.test(facts('test').join()),
      isAnalyzer: /true/i.test(facts('roslyn').join()),
      namesAnalyzers: /true/i.test(facts('analyzers').join()),
      hasOuterCode: list('folders', /\|/).some((folder) => !folder.startsWith(`${posix.dirname(path)}/`)),
    };
  });
  const analyzers = projects.flatMap(({ references }) => references.filter(({ kind }) => kind === 'analyzer'));
  for (const project of projects) project.isAnalyzer ||= analyzers.some(({ path }) => path === project.path);
  return projects.sort((a, b) => (a.path < b.path ? -1 : 1));
}

function parseReference(text: string, root: string): ProjectReference {
  const [path = '', itemType = '', isAssembly = '', setting = ''] = text.split('>');
  const ofItems = itemType === '' ? 'order' : /^analyzer$/i.test(itemType) ? 'analyzer' : 'files';
  return {
    path: path.slice(root.length + 1),
    kind: ofItems === 'analyzer' || /false/i.test(isAssembly) ? ofItems : 'assembly',
    framework: /TargetFramework=([^;\s]+)/i.exec(setting)?.[1],
  };
}
