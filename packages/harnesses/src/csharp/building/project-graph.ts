// Which projects a build reaches, and for which of their frameworks.
import { nearestFramework } from '../frameworks.js';
import type { Project, ProjectReference } from './projects.js';

/** A project that is built. */
export interface Reached {
  project: Project;
  /** Restoring its others would need their reference packs, or workloads that aren't installed. */
  frameworks: string[];
  /** The paths of analyzers that it builds only to pack them. */
  unneeded: string[];
}

/** With `mayRetarget`, a project that has no framework to offer is built for `framework`. */
export function reachProjects(all: Project[], roots: Project[], framework: string, mayRetarget: boolean): Reached[] {
  const byPath = new Map(all.map((project) => [project.path, project]));
  const reached = new Map<Project, Reached & { consumers: Set<string> }>();

  function isUnneeded(project: Project, { path, kind }: ProjectReference): boolean {
    const other = byPath.get(path);
    if (!other || kind !== 'order' || project.namesAnalyzers || other.isExecutable) return false;
    return (
      other.isAnalyzer || other.packages.some((name) => /^Microsoft\.CodeAnalysis\.(Analyzers|CSharp)/i.test(name))
    );
  }

  function visit(project: Project, consumer: string): void {
    const one = reached.get(project) ?? {
      project,
      frameworks: [],
      unneeded: [],
      consumers: new Set(),
    };
    reached.set(project, one);
    if (one.consumers.has(consumer)) return;
    one.consumers.add(consumer);

    const isRetargeted =
      mayRetarget && project.frameworks.length > 0 && !nearestFramework(project.frameworks, framework);
    const chosen = isRetargeted ? framework : nearestFramework(project.frameworks, consumer);
    if (chosen && !one.frameworks.includes(chosen)) one.frameworks.push(chosen);
    const needed = project.references.filter((reference) => !isUnneeded(project, reference));
    one.unneeded = project.references
      .map(({ path }) => path)
      .filter((path) => !needed.some((kept) => kept.path === path));
    for (const { path, kind, framework: asked } of needed) {
      const other = byPath.get(path);
      // An assembly passes on to the project's own consumers, each of which takes the nearest for itself.
      const consumers = asked ? [asked] : [chosen, kind === 'assembly' || !chosen ? consumer : undefined];
      if (other) for (const next of consumers) if (next) visit(other, next);
    }
  }

  // A program gets the builds of its libraries that it was compiled against, and no second one.
  for (const root of roots)
    visit(root, (root.isExecutable && nearestFramework(root.frameworks, framework)) || framework);
  return [...reached.values()].map(({ consumers: _, ...one }) => one);
}
