import { parseConfig, parseYaml, suiteNames } from '@perfbot/config';
import { type Document, isMap } from 'yaml';
import { findDotnetProjects } from './dotnet-projects.js';
import { findJavascriptFiles } from './javascript-files.js';
import { folderOf, isOwnCode, type RepositoryFiles } from './repository-files.js';

export interface FoundSuite {
  /** It is tidied into a valid name that no other suite has. */
  name: string;
  /** As it is written in the configuration. */
  suite: Record<string, unknown>;
  comment?: string;
}

/** The files may be a pull request's, so these suites hold paths and never commands. */
export async function discoverSuites(all: RepositoryFiles): Promise<FoundSuite[]> {
  const paths = all.paths.filter((path) => isOwnCode(path) && !/\p{Cc}/u.test(path));
  const files: RepositoryFiles = { paths, read: (path) => all.read(path) };
  const [{ globs, unread }, projects] = await Promise.all([findJavascriptFiles(files), findDotnetProjects(files)]);
  const suites: FoundSuite[] = projects.map((project) => ({
    name: project.slice(folderOf(project).length, -'.csproj'.length),
    suite: { benchmarks: [{ benchmarkdotnet: project }] },
  }));
  if (globs.length === 0) return suites;
  const comment = unread > 0 ? `Files that might be benchmarks too, but were not read: ${unread}.` : undefined;
  return [{ name: 'javascript', suite: { benchmarks: [{ javascript: globs }] }, comment }, ...suites];
}

function freeName(wish: string, taken: Set<string>): string {
  const stem = wish.replace(/[^\w.+-]+/g, '-').replace(/^[^a-z]+/i, '') || 'benchmarks';
  let name = stem.slice(0, 60);
  for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${stem.slice(0, 60)}-${count}`;
  taken.add(name.toLowerCase());
  return name;
}

/** Adds to a configuration's text, and keeps its other keys and its comments. Throws a `ConfigError` for a broken one. */
export function withSuites(configText: string | null, found: FoundSuite[]): string {
  // YAML would read a key of `null` as no name.
  const taken = new Set(['null', ...suiteNames(parseConfig(configText)).map((name) => name.toLowerCase())]);
  // As text, so that a version or a hash is written back as it was.
  const document: Document = parseYaml(configText, { schema: 'failsafe' });
  if (!isMap(document.contents)) document.contents = document.createNode({});
  if (!isMap(document.get('suites'))) document.set('suites', document.createNode({}));
  for (const { name, suite, comment } of found) {
    const node = document.createNode(suite);
    if (comment) node.commentBefore = ` ${comment}`;
    document.setIn(['suites', freeName(name, taken)], node);
  }
  return document.toString({ lineWidth: 0 });
}

/** The configuration with suites for the repository's JavaScript and BenchmarkDotNet benchmarks. Null if it has none. */
export async function withDiscoveredSuites(configText: string | null, files: RepositoryFiles): Promise<string | null> {
  const found = await discoverSuites(files);
  return found.length > 0 ? withSuites(configText, found) : null;
}
