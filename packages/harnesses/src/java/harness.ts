import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { shell } from '../common/shell.js';
import type { Runner, SlicingHarness } from '../harness.js';
import { buildRepository, SKIPPED_FOLDERS, SOURCE } from './building/build-repository.js';
import { compileFiles } from './compiling/compile-files.js';
import { compileSnippet } from './compiling/compile-snippet.js';
import { flightRecorder } from './profiling/flight-recorder.js';
import { JAVA } from './toolchain.js';

/** This leads to the built folder from its source too. */
const own = (path: string): string => fileURLToPath(new URL(`../../dist/java/${path}`, import.meta.url));

/** Joining strings by `invokedynamic` would take longer to start than the rest of the runner. */
const COMPILE = 'javac -J-XX:TieredStopAtLevel=1 -XDstringConcat=inline -nowarn -d . "$1"/*.java';

const runner: Runner = {
  // The runner says when the compilers rest, and a large program keeps them busy for seconds.
  warmUp: { firstNs: 400e6, mostNs: 8e9 },
  example: '@Benchmark public int parse() { return Integer.parseInt("42"); }',
  prebuild: {
    recipe: () => null,
    build: async (sandbox) => void (await shell(sandbox, COMPILE, `${sandbox.folders.tools}/java-runner`)),
  },
  checkFor: () => null,
  compile: compileSnippet,
  files: { pattern: SOURCE, skippedFolders: SKIPPED_FOLDERS, compile: compileFiles },
  sourcesOf: (globs) => globs,
  samplerFor: () => flightRecorder,
};

export const javaHarness: SlicingHarness = {
  entry: { key: 'jmh', description: "Globs of JMH's source files, in a Maven or Gradle project." },
  settings: {
    key: 'java',
    lists: { projects: 'The folders of the modules that a Java snippet sees, in place of all.' },
  },
  runtimes: [],
  image: { id: 'java', name: 'maven:3-eclipse-temurin-21', variable: 'PERFBOT_JAVA_IMAGE' },
  systems: ['Linux', 'macOS'],
  toolchain: [JAVA],
  runner,

  // The build's logic is here rather than in the sandbox, and a change to it must change the recipe too.
  files: () => ({ java: own('builder'), 'java-runner': own('runner'), recipe: own('building') }),

  pinFolders: ({ paths, config }) => [
    config.settings?.projects?.[0] ?? posix.join(paths[0]?.split(/(?:^|\/)src\//, 1)[0] ?? '', '.'),
  ],
  recipe: ({ config, paths }) => [config, paths],
  build: buildRepository,
};
