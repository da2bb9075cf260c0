// Has CMake configure a project so that it has its benchmarks.
import { posix } from 'node:path';
import type { StepError } from '@perfbot/contracts';
import { quoted, shell } from '../../common/shell.js';
import type { BuildSandbox } from '../../harness.js';
import { FOLDER } from '../paths.js';
import { QUERY } from './code-model.js';
import { failureOf, readFile } from './commands.js';
import { cmake } from './provide-tools.js';
import { optionsIn, switchesFor, type Wish } from './switches.js';

/** An option may be declared only once another is on. */
const MAX_ROUNDS = 4;
const FETCHED_LIBRARY = /^FETCHCONTENT_SOURCE_DIR_((?:G|GOOGLE[_-]?)?BENCH(?:MARK)?S?)$/;

const DEFAULTS = {
  CMAKE_BUILD_TYPE: 'Release',
  // CMake 4 refuses a project that asks for less.
  CMAKE_POLICY_VERSION_MINIMUM: '3.5',
  BENCHMARK_ENABLE_TESTING: 'OFF',
  BENCHMARK_ENABLE_GTEST_TESTS: 'OFF',
};

export type Variables = Record<string, string>;

/** A folder in which CMake builds. */
export class BuildFolder {
  /** The project's own copy of Google Benchmark could not be fetched. */
  usesStandIn = false;

  constructor(
    private readonly sandbox: BuildSandbox,
    readonly path: string,
  ) {}

  async cache(): Promise<Map<string, { type: string; value: string }>> {
    const text = await readFile(this.sandbox, posix.join(this.path, 'CMakeCache.txt'));
    const entries = [...text.matchAll(/^([\w.+-]+):(\w+)=(.*)$/gm)];
    return new Map(entries.map(([, name = '', type = '', value = '']) => [name, { type, value }]));
  }

  /** As shell words, as in `ccache g++`. The cache lacks it where a toolchain file or the project has chosen it. */
  async compiler(): Promise<string> {
    const [file] = await this.sandbox.files.list([posix.join(this.path, 'CMakeFiles/*/CMakeCXXCompiler.cmake')]);
    const text = file ? await readFile(this.sandbox, file.path) : '';
    const settingOf = (name: string): string | undefined => new RegExp(`^set\\(${name} "(.*)"\\)`, 'm').exec(text)?.[1];
    return `${quoted(settingOf('CMAKE_CXX_COMPILER') ?? 'c++')} ${settingOf('CMAKE_CXX_COMPILER_ARG1') ?? ''}`;
  }

  /** Without a `source`, it keeps the one that it has. */
  async configure(variables: Variables, source?: string): Promise<void> {
    const { work, tools } = this.sandbox.folders;
    const query = posix.join(work, this.path, QUERY);
    await shell(
      this.sandbox,
      'mkdir -p "$(dirname "$1")" "$2/links" "$2/include/benchmark"; touch "$1"',
      query,
      FOLDER,
    );
    const all = {
      CMAKE_PROJECT_INCLUDE: `${tools}/cmake/project.cmake`,
      PERFBOT_FOLDER: `${work}/${FOLDER}`,
      ...variables,
    };
    const folder = posix.join(work, this.path);
    await cmake(
      this.sandbox,
      ...(source === undefined ? [folder] : ['-S', posix.resolve(work, source), '-B', folder]),
      ...['--no-warn-unused-cli', '-Wno-dev'],
      ...Object.entries(all).map(([name, value]) => `-D${name}=${value}`),
    );
  }

  /** Goes on while a run brings new options to light. Gives the last run's failure. */
  async configureFor(wish: Wish, source: string, scripts: string, more: Variables): Promise<StepError | null> {
    let variables: Variables = {
      ...DEFAULTS,
      ...switchesFor([...optionsIn(scripts), 'BUILD_TESTING'], scripts, wish),
      ...more,
    };
    for (let round = 1; ; round++) {
      const failure = await failureOf(this.configure(variables, source));
      const cache = await this.cache();
      const options = [...cache].filter(([, { type }]) => type === 'BOOL').map(([name]) => name);
      const wanted = {
        ...switchesFor(options, scripts, wish),
        ...(failure && (await this.#standIns([...cache.keys()]))),
      };
      const isNew = ([name, value]: [string, string]): boolean =>
        !(name in variables) && cache.get(name)?.value !== value;
      if (round === MAX_ROUNDS || !Object.entries(wanted).some(isNew)) return failure;
      variables = { ...variables, ...wanted };
    }
  }

  async #standIns(names: string[]): Promise<Variables> {
    for (const name of names) {
      const content = FETCHED_LIBRARY.exec(name)?.[1]?.toLowerCase();
      if (!content || (await readFile(this.sandbox, `${this.path}/_deps/${content}-src/CMakeLists.txt`))) continue;
      this.usesStandIn = true;
      return { [name]: standInOf(this.sandbox) };
    }
    return {};
  }

  /** It goes on with the other targets where one fails. */
  async build(targets: string[]): Promise<void> {
    const isNinja = (await this.cache()).get('CMAKE_GENERATOR')?.value.startsWith('Ninja');
    const folder = posix.join(this.sandbox.folders.work, this.path);
    await cmake(
      this.sandbox,
      '--build',
      folder,
      '--config',
      'Release',
      '--target',
      ...targets,
      '--',
      isNinja ? '-k0' : '-k',
    );
  }
}

const standInOf = ({ folders }: BuildSandbox): string => `${folders.tools}/cmake/installed-library`;

const FILL_SUBMODULE = `git config --file .gitmodules --get-regexp '[.]url$' 'google/benchmark([.]git)?/?$' 2>/dev/null | while read -r key _; do
  path=./$(git config --file .gitmodules "\${key%.url}.path")
  if [ -d "$path" ] && [ -z "$(ls -A "$path")" ]; then cp "$1/CMakeLists.txt" "$path"; echo "$path"; fi
done`;

/** Where the library's submodule could not be fetched. Says whether there was one. */
export async function standInForSubmodule(sandbox: BuildSandbox): Promise<boolean> {
  return (await shell(sandbox, FILL_SUBMODULE, standInOf(sandbox))) !== '';
}
