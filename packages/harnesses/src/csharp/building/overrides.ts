// The MSBuild files that adapt each of the repository's projects to perfbot's build.
import { nativePath } from '@perfbot/sandbox';
import { usesBenchmarkDotNet } from './choose-projects.js';
import { literal } from './msbuild.js';
import type { Reached } from './project-graph.js';
import type { Project } from './projects.js';
import { replacedIn } from './published-packages.js';

export interface Benchmarks {
  project: Project;
  /** The projects that take the place of their published packages. */
  published: Project[];
  /** Packages that no code uses. */
  unused: string[];
  /** Where the build writes the path of the project's own output folder. */
  outputFile: string;
}

const element = (name: string, text: string, condition = ''): string =>
  `<${name}${condition && ` Condition="${condition}"`}>${text}</${name}>`;
const item = (name: string, action: string, text: string): string => `<${name} ${action}="${literal(text)}" />`;
const isProject = (work: string, { path }: Project): string =>
  `'$(MSBuildProjectFullPath)' == '${literal(nativePath(`${work}/${path}`))}'`;

export const importing = (paths: string[]): string =>
  element('Project', paths.map((path) => item('Import', 'Project', path)).join('\n'));

/** It is read before the SDK works out anything from a project's frameworks. */
export function frameworkOverrides(work: string, reached: Reached[]): string {
  const groups = reached
    .filter(({ frameworks }) => frameworks.length > 0)
    .map(({ project, frameworks }) => {
      const set = (name: string): string => element(name, frameworks.map(literal).join(';'), `'$(${name})' != ''`);
      return element('PropertyGroup', set('TargetFrameworks') + set('TargetFramework'), isProject(work, project));
    });
  return element('Project', groups.join('\n'));
}

/** It is read after each project. `targets` is the path of Repository.targets. */
export function referenceOverrides(work: string, targets: string, reached: Reached[], benchmarks?: Benchmarks): string {
  const groups = reached.map(({ project, unneeded }) => {
    const items = unneeded.map((path) => item('ProjectReference', 'Remove', `${work}/${path}`));
    const properties: string[] = [];
    const isRoot = project.path === benchmarks?.project.path;
    if (isRoot) properties.push(element('PerfbotTellsOutput', literal(benchmarks.outputFile)));
    if (benchmarks && (isRoot || usesBenchmarkDotNet(project))) {
      properties.push(element('PerfbotPinned', 'BenchmarkDotNet'));
      items.push(...benchmarks.unused.map((name) => item('PackageReference', 'Remove', name)));
    } else if (benchmarks && project.packages.some((name) => /^BenchmarkDotNet\.Annotations$/i.test(name)))
      properties.push(element('PerfbotPinned', 'BenchmarkDotNet.Annotations'));
    for (const { packageId, path } of replacedIn(project, benchmarks?.published ?? []))
      items.push(item('PackageReference', 'Remove', packageId), item('ProjectReference', 'Include', `${work}/${path}`));
    const condition = isProject(work, project);
    return element('PropertyGroup', properties.join(''), condition) + element('ItemGroup', items.join(''), condition);
  });
  return element('Project', [...groups, item('Import', 'Project', targets)].join('\n'));
}
