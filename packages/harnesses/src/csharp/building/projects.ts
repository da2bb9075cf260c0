import type { StepSandbox } from '@perfbot/sandbox';
import { readText, shell } from '../../common/shell.js';
import type { Sdk } from '../sdk.js';
import { listProjects, msbuild } from './msbuild.js';

/** A project as MSBuild evaluates it, with all that it imports. */
export interface Project {
  /** From the root of the checkout. */
  path: string;
  assembly: string;
  frameworks: string[];
  packages: string[];
  isExecutable: boolean;
  isTest: boolean;
  isAnalyzer: boolean;
}

const FIND = `find . \\( -name '.?*' -o -name node_modules -o -name obj \\) -prune -o -type f -name '*.[cfv][sb]proj' -print0`;

export async function findProjectFiles(sandbox: StepSandbox): Promise<string[]> {
  const found = (await shell(sandbox, FIND)).split('\0').filter(Boolean);
  return found.map((path) => path.slice('./'.length)).sort();
}

/** Leaves out the projects that can't be evaluated. The log says why. */
export async function describeProjects(sandbox: StepSandbox, sdk: Sdk, paths: string[]): Promise<Project[]> {
  if (paths.length === 0) return [];
  const { work, scratch, tools } = sandbox.folders;
  const facts = `${scratch}/projects.txt`;
  await msbuild(sandbox, sdk, [`${tools}/msbuild/Describe.proj`], {
    PerfbotProjects: await listProjects(sandbox, 'all-projects.props', paths),
    PerfbotOutput: facts,
  });
  return parseFacts(await readText(sandbox, facts), work);
}

function parseFacts(text: string, root: string): Project[] {
  const records = text
    .split(/^(?=project=)/m)
    .filter((record) => record.startsWith('project='))
    .map((record) => (name: string) => new RegExp(`^${name}=(.*)$`, 'm').exec(record)?.[1] ?? '');
  const analyzers = new Set(records.flatMap((fact) => fact('analyzers').split('|')));
  const words = (list: string): string[] => list.split(/\s+/).filter(Boolean);
  return records.map((fact) => ({
    path: fact('project').slice(root.length + 1),
    assembly: fact('assembly'),
    frameworks: [...new Set(words(fact('frameworks')))],
    packages: words(fact('packages')),
    isExecutable: /exe/i.test(fact('output')),
    isTest: /true/i.test(fact('test')),
    isAnalyzer: /true/i.test(fact('roslyn')) || analyzers.has(fact('project')),
  }));
}
