// The official image has a compiler, but neither CMake nor Google Benchmark. Its distribution has both.
import { StepError } from '@perfbot/contracts';
import type { BuildSandbox, InstallResult } from '../../harness.js';
import { FOLDER } from '../paths.js';
import { commandLine, failureOf } from './commands.js';

const TOOLS = `${FOLDER}/tools`;
/** It comes first on the path, and is there only where something was lacking. */
export const BIN = `${TOOLS}/bin`;

/** Answers with the packages that are lacking, and with `compiler` and `apt` where those are. */
const PROBE = `exec >&4 2>/dev/null
command -v \${CXX:-c++} >/dev/null || echo compiler
command -v apt-get >/dev/null || echo apt
command -v cmake >/dev/null || echo cmake
[ -z "$benchmark_DIR$benchmark_ROOT" ] || exit 0
for prefix in $(echo "$CMAKE_PREFIX_PATH" | tr : ' ') $(echo "$PATH" | tr : '\\n' | sed -n 's,/bin$,,p') /usr/local /usr; do
  [ ! -f "$prefix/include/benchmark/benchmark.h" ] || exit 0
done
echo libbenchmark-dev`;

export const INSTALL_ADVICE = "Install it, or name an image that has it in the suite's image.";

/** A project that asks for an installed library may still have another way to get it, so the build goes on without. */
export async function provideTools(sandbox: BuildSandbox, wantsLibrary: boolean): Promise<void> {
  const lacking = (await sandbox.inspect({ command: ['sh', '-c', PROBE], env: {} })).split('\n');
  if (lacking.includes('compiler')) throw new StepError(`There is no C++ compiler. ${INSTALL_ADVICE}`);
  const packages = ['cmake', ...(wantsLibrary ? ['libbenchmark-dev'] : [])].filter((name) => lacking.includes(name));
  if (packages.length === 0) return;

  const result = { isLocked: false, ranInstallScripts: false, dependencies: {}, substitutes: {}, unbuilt: [] };
  const install = (): Promise<void> =>
    sandbox.install({
      files: [],
      texts: {},
      recipe: packages,
      async run({ folders, run }): Promise<InstallResult> {
        await run({ command: ['sh', `${folders.tools}/cmake/unpack-packages.sh`, TOOLS, ...packages], env: {} });
        return { ...result, isForOneJob: false };
      },
    });
  const failure = lacking.includes('apt') ? new StepError('') : await failureOf(install());
  if (failure && packages.includes('cmake'))
    throw new StepError(`CMake is not installed, and apt could not fetch it. ${INSTALL_ADVICE}`, failure.excerpt);
}

/** The log leaves out what is the same for every project. */
const PLUMBING = /^-D(PERFBOT_|CMAKE_PROJECT_INCLUDE|CMAKE_POLICY|BENCHMARK_ENABLE_)|^-Wno-dev$|^--no-warn/;

export function cmake(sandbox: BuildSandbox, ...args: string[]): Promise<string> {
  const script = `printf '$ cmake %s\n' "$1"; shift; PATH=$PWD/${BIN}:$PATH CMAKE_BUILD_PARALLEL_LEVEL=$(nproc) exec cmake "$@"`;
  const shown = commandLine(args.filter((word) => !PLUMBING.test(word))).replaceAll(sandbox.folders.work, '.');
  return sandbox.runScript({
    command: ['sh', '-c', script, 'perfbot', shown, ...args],
    env: { GIT_TERMINAL_PROMPT: '0' },
  });
}
