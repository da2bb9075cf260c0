// Links the runner into an executable of benchmarks.
import type { StepSandbox } from '@perfbot/sandbox';
import { shell } from '../../common/shell.js';
import { FOLDER } from '../paths.js';
import { LIBRARY_FILE } from './choose-targets.js';
import { commandLine } from './commands.js';
import type { Link } from './links.js';

/** The library's functions whose callers get the runner's instead. Their full names differ between releases. */
const HOOKS: [symbol: RegExp, hook: string][] = [
  [/22RunSpecifiedBenchmarksE/, 'perfbot_run'],
  [/25RegisterBenchmarkInternalE/, 'perfbot_register'],
  [/5State11PauseTimingE/, 'perfbot_pause'],
  [/5State12ResumeTimingE/, 'perfbot_resume'],
  [/5State16SetIterationTimeE/, 'perfbot_set_iteration_time'],
  [/5State13SkipWithErrorEPKc/, 'perfbot_fail_with_characters'],
  [/5State13SkipWithErrorE/, 'perfbot_fail'],
  [/5State15SkipWithMessageE/, 'perfbot_skip'],
  // Launches that all had the same addresses would all have the same luck. A manager would be active during slices.
  [/23MaybeReenterWithoutASLRE|21RegisterMemoryManagerE|23RegisterProfilerManagerE/, 'perfbot_do_nothing'],
];

const hookOf = (symbol: string): string | undefined => HOOKS.find(([pattern]) => pattern.test(symbol))?.[1];

const SYMBOLS = `cd "$1"; shift; for file; do
  case $file in *.so | *.so.*) kind=shared table=-D;; *.a) kind=archive table=;; *) kind=object table=;; esac
  nm $table "$file" 2>/dev/null | sed -nE "s/.* (U (_ZN9benchmark[^@]*)|[TW] (main))(@.*)?$/$kind \\2\\3/p"
done | sort -u`;

const OPTIMISED_LIBRARY = `cd "$1"; shift; for file; do
  if grep -qsF .gnu.lto_ "$file" && nm "$file" | grep -q ' T _ZN9benchmark5State11PauseTiming'; then echo "$file"; fi
done`;

const RUNNER = `${FOLDER}/runner.o`;

/** What an executable's own objects and libraries want of Google Benchmark. */
export interface Uses {
  symbols: string[];
  hasMain: boolean;
  /** It registers benchmarks, and they get run. */
  hasBenchmarks: boolean;
  /** Why the linker can't redirect those calls. It follows "because". */
  obstacle: string | null;
}

export async function findUses(sandbox: StepSandbox, { folder, before, after }: Link): Promise<Uses> {
  const inputs = [...new Set([...before, ...after])].filter((word) => /^@|^[^-].*\.(o|a|so[.\d]*)$/.test(word));
  const own = inputs.filter((word) => !LIBRARY_FILE.test(word));
  const lines = (await shell(sandbox, SYMBOLS, folder, ...own)).split('\n').map((line) => line.split(' '));
  const isShared = lines.some(([kind, symbol = '']) => kind === 'shared' && hookOf(symbol));
  const isOptimised = (await shell(sandbox, OPTIMISED_LIBRARY, folder, ...inputs)) !== '';
  const symbols = [...new Set(lines.map(([, symbol = '']) => symbol))];
  const hooks = symbols.map(hookOf);
  // A library's `main` may be that of the tests, or of an application.
  const hasMain = lines.some(
    ([kind, symbol]) => symbol === 'main' && (kind === 'object' || hooks.includes('perfbot_run')),
  );
  return {
    symbols: symbols.filter(hookOf),
    hasMain,
    hasBenchmarks: hooks.includes('perfbot_register') && (!hasMain || hooks.includes('perfbot_run')),
    obstacle: isShared
      ? 'its benchmarks are in a shared library'
      : isOptimised
        ? 'its Google Benchmark is built with link-time optimisation'
        : null,
  };
}

/** It leaves an object with a `main` too. `compiler` has the flags of the benchmarks' sources, which decide the ABI. */
export async function compileRunner(sandbox: StepSandbox, compiler: string): Promise<void> {
  const flags = [
    '-O1',
    '-g0',
    '-fno-access-control',
    '-fno-rtti',
    '-fno-lto',
    '-fno-fast-math',
    '-fno-function-sections',
  ];
  const compile = commandLine([...flags, '-c', `${sandbox.folders.tools}/runner/runner.cc`, '-o', RUNNER]);
  const needed = (await shell(sandbox, `${compiler} ${compile}; nm -u ${RUNNER}`)).match(/_ZN9benchmark\w+/g) ?? [];
  const renames = needed.filter(hookOf).flatMap((symbol) => ['--redefine-sym', `${symbol}=__real_${symbol}`]);
  const script = `objcopy "$@" ${RUNNER}; objcopy --redefine-sym perfbot_main=main ${RUNNER} ${RUNNER}.main.o`;
  await shell(sandbox, script, ...renames);
}

/** The same link with the runner, to a file beside the original. It takes the place of `benchmark_main` too. */
export async function withRunner(sandbox: StepSandbox, link: Link, { symbols, hasMain }: Uses): Promise<Link> {
  const runner = `${sandbox.folders.work}/${RUNNER}${hasMain ? '' : '.main.o'}`;
  const own = (await shell(sandbox, 'nm -u "$1"', runner)).match(/(?<=__real_)\w+/g) ?? [];
  const wraps = [...new Set([...symbols, ...own])].map(
    (one) => `-Wl,--wrap=${one},--defsym=__wrap_${one}=${hookOf(one)}`,
  );
  return {
    ...link,
    before: [...link.before, runner],
    after: [...link.after, ...wraps, '-pthread', '-ffunction-sections'],
    output: `${link.output}.perfbot`,
  };
}
