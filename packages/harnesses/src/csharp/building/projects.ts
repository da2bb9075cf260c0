import { posix } from 'node:path';
import type { StepSandbox } from '@perfbot/sandbox';
import { type FileChoice, filesOf, withSlashes } from '@perfbot/sandbox';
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

export const PROJECT_FILES: FileChoice = { names: ['*.[cfv][sb]proj'], skipped: ['.?*', 'node_modules', 'obj'] };

export const findProjectFiles = (sandbox: StepSandbox): Promise<string[]> => filesOf(sandbox).find(PROJECT_FILES);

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
  return parseFacts(withSlashes(await filesOf(sandbox).take(facts)), work);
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
