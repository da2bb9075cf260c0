// Which of a project's options switch its benchmarks on, and what they don't need off.

/** What one try at configuring wants. */
export interface Wish {
  benchmarks: boolean;
  /** Many projects define their benchmarks only beside their tests. */
  tests: boolean;
}

const OF_THE_LIBRARY = /^BENCHMARK_(ENABLE_.|USE_|BUILD_32|DOWNLOAD_|INSTALL_|FORCE_)/;
const BENCHMARKS =
  /(^|_)((MICRO|G|GOOGLE)?BENCH(S|ES|MARKS?|MARKING)?|PERF(ORMANCE)?(?=_TEST))(_(ENABLED?|BUILD|TESTS?|TESTING|TOOLS?|TARGETS?))?$/;
/** These choose where a library comes from, or want more of the machine. */
const NO_SWITCH =
  /(^|_)(SYSTEM|EXTERNAL|BUNDLED|VENDORED|DOWNLOAD|FETCH|INSTALL|RUN|CUDA|GPU|HIP|MPI|CODSPEED|HAVE|HAS)(_|$)/;
const TESTS = /(^|_)((UNIT)?TEST(S|ING)?|DEVELOPER_MODE)(_ENABLED?)?$/;
const EXTRAS = /(^|_)(EXAMPLES?|SAMPLES?|DEMOS?|DOCS?|DOCUMENTATION|FUZZ(ERS?|ING)?)(_ENABLED?)?$/;
const NEGATIVE = /(^|_)(DISABLED?|SKIP|NO|WITHOUT|EXCLUDE)(_|$)/;

const wordsOf = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|-/g, '_').toUpperCase();

/** The options that CMake's files declare in so many words, or test without declaring. */
export function optionsIn(scripts: string): string[] {
  const declared = [...scripts.matchAll(/\b\w*option\s*\(\s*([\w-]+)\s/gi)].map(([, name = '']) => name);
  const tested = [...scripts.matchAll(/\bif\s*\(([^()]*)/gi)].flatMap(([, words = '']) => words.split(/\s+/));
  const isSwitch = (name: string): boolean => /^\w*(BUILD|ENABLE|WITH)_\w*BENCH\w*$/.test(name);
  return [...new Set([...declared, ...tested.filter(isSwitch)])];
}

/** `scripts` are the repository's own CMake files. What only a dependency declares is never switched on. */
export function switchesFor(options: string[], scripts: string, wish: Wish): Record<string, 'ON' | 'OFF'> {
  const words = new Set(scripts.match(/[\w-]+/g));
  // As in ${PROJECT_NAME}_BUILD_BENCHMARKS.
  const endings = scripts.match(/(?<=\})_\w+/g) ?? [];
  return Object.fromEntries(
    options.flatMap((name) => {
      const plain = wordsOf(name);
      if (OF_THE_LIBRARY.test(plain) || NO_SWITCH.test(plain)) return [];
      const isWanted = BENCHMARKS.test(plain)
        ? wish.benchmarks
        : TESTS.test(plain)
          ? wish.tests
          : EXTRAS.test(plain)
            ? false
            : null;
      const isOwn = words.has(name) || name === 'BUILD_TESTING' || endings.some((ending) => name.endsWith(ending));
      if (isWanted === null || (isWanted && !isOwn)) return [];
      return [[name, isWanted === NEGATIVE.test(plain) ? 'OFF' : 'ON']];
    }),
  );
}
