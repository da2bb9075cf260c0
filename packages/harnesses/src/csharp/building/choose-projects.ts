import { CONFIG_PATH, StepError } from '@perfbot/contracts';
import { nearestFramework } from '../frameworks.js';
import type { Project } from './projects.js';

export const PROJECTS_SETTING = `dotnet.projects in ${CONFIG_PATH}`;
const BENCHMARKS_SETTING = `benchmarkdotnet in ${CONFIG_PATH}`;

const TEST_PACKAGE =
  /^(Microsoft\.NET\.Test\.Sdk|xunit(\.v3)?|xunit\.runner\..+|NUnit3TestAdapter|MSTest(\.TestAdapter)?|TUnit)$/i;
const ASIDE_FOLDER =
  /(^|\/)(tests?|testassets|samples|examples|demos|bench|benchmarks?|perf|docs?|templates|ref)\/|^(sample|example|demo)\/.+\//i;
const ASIDE_NAME = /[.\-_](\w*tests?|samples?|examples?|demo|benchmarks?)\.\w+$/i;

export interface Choice {
  projects: Project[];
  warnings: string[];
}

export const usesBenchmarkDotNet = ({ packages }: Project): boolean =>
  packages.some((name) => /^BenchmarkDotNet(?!\.Annotations$)(\.|$)/i.test(name));
const pathsOf = (projects: Project[]): string => projects.map(({ path }) => path).join('\n');

export const runsOn = (project: Project, framework: string): boolean =>
  nearestFramework(project.frameworks, framework) !== undefined;

function isLibrary(project: Project): boolean {
  const isTest = project.isTest || project.packages.some((name) => TEST_PACKAGE.test(name));
  return !(project.isExecutable || project.isAnalyzer || isTest || usesBenchmarkDotNet(project));
}

function named(all: Project[], path: string, framework: string): Project {
  const project = all.find((one) => one.path === path);
  if (!project)
    throw new StepError(`${PROJECTS_SETTING} names ${path}, but this commit's projects are these:`, pathsOf(all));
  if (runsOn(project, framework)) return project;
  throw new StepError(`${path} has no target framework that runs on ${framework}, the newest that is installed.`);
}

/** The projects that a snippet sees. */
export function chooseLibraries(all: Project[], configured: string[] | undefined, framework: string): Choice {
  if (configured) return { projects: configured.map((path) => named(all, path, framework)), warnings: [] };

  const libraries = all.filter(isLibrary);
  // Only names tell a sample from a library, so they count only while something else is left.
  const main = libraries.filter(({ path }) => !ASIDE_FOLDER.test(path) && !ASIDE_NAME.test(path));
  const candidates = main.length > 0 ? main : libraries;
  const projects = candidates.filter((project) => runsOn(project, framework));

  const namesakes = projects.filter((one) =>
    projects.some((other) => other !== one && other.assembly.toLowerCase() === one.assembly.toLowerCase()),
  );
  if (namesakes.length > 0) {
    const message = `Several library projects build an assembly of the same name. List the ones to use under ${PROJECTS_SETTING}.`;
    throw new StepError(message, pathsOf(namesakes));
  }
  const warnings = candidates
    .filter((project) => !projects.includes(project))
    .map(({ path }) => `The snippet can't use ${path}: none of its target frameworks runs on ${framework}.`);
  if (all.length > 0 && candidates.length === 0)
    warnings.push(`The repository has no library project. To use another kind, list it under ${PROJECTS_SETTING}.`);
  return { projects, warnings };
}

/** `files` are all the commit's projects. */
export function findBenchmarks(described: Project[], files: string[], path: string): Project {
  if (!files.includes(path))
    throw new StepError(`${BENCHMARKS_SETTING} names ${path}, but this commit's projects are these:`, files.join('\n'));
  const project = described.find((one) => one.path === path);
  if (!project) throw new StepError(`The SDK can't read ${path}. The log says why.`);
  if (project.frameworks.length > 0) return project;
  throw new StepError(`${path} has no TargetFramework. perfbot builds only SDK-style projects.`);
}
