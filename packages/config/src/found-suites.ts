import { type FoundScript, type FoundSuite, isOwnCode, LANGUAGES, type RepositoryFiles } from '@perfbot/harnesses';
import { type Document, isMap } from 'yaml';
import { suiteNames } from './choose-suites.js';
import { parseConfig, parseYaml } from './parse-config.js';

function ownFiles(all: RepositoryFiles, isForCommands: boolean): RepositoryFiles {
  // The configuration can't spell a path with a line break, nor a command with a backslash in a path.
  const paths = all.paths.filter(
    (path) => isOwnCode(path) && !/\p{Cc}/u.test(path) && !(isForCommands && path.includes('\\')),
  );
  return { paths, read: (path) => all.read(path) };
}

/** The suites that can run with no configuration. */
export async function discoverSuites(all: RepositoryFiles): Promise<FoundSuite[]> {
  const files = ownFiles(all, false);
  return (await Promise.all(LANGUAGES.map(({ discover }) => discover?.(files) ?? []))).flat();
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

export interface Discovery {
  /** The configuration with suites for the repository's own benchmarks. Null if it has none. */
  config: string | null;
  /** The benchmarks that could only run as commands. */
  scripts: FoundScript[];
}

export async function discoverBenchmarks(configText: string | null, all: RepositoryFiles): Promise<Discovery> {
  const texts = new Map<string, Promise<string | null>>();
  function readOnce(path: string): Promise<string | null> {
    const text = texts.get(path) ?? all.read(path);
    texts.set(path, text);
    return text;
  }
  const files = { paths: all.paths, read: readOnce };
  const found = await discoverSuites(files);
  const forCommands = ownFiles(files, true);
  const scripts = await Promise.all(LANGUAGES.map(({ findScripts }) => findScripts?.(forCommands) ?? []));
  return { config: found.length > 0 ? withSuites(configText, found) : null, scripts: scripts.flat() };
}

/** A suite that times shell commands, each under its own text. */
export function suiteOfCommands(commands: string[]): FoundSuite {
  const benchmarks = commands.map((run) => ({ name: run.trim().replace(/\s+/g, ' ').slice(0, 200), run }));
  return { name: 'command', suite: { benchmarks } };
}
