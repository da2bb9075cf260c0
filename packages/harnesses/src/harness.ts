import type { Frame, StackSample, StepError } from '@perfbot/contracts';
import type { AnswerOf } from '@perfbot/contracts/launch';
import type { Program, SandboxFiles, StepSandbox, SystemName } from '@perfbot/sandbox';
import type { Task } from './task.js';
import type { Tool } from './toolchain.js';

/** Its programs get the request's variables, with which any of them may be made to run the repository's code. */
export interface BuildSandbox extends StepSandbox {
  readonly files: SandboxFiles;
  /** As `run`, without those variables, for a program that only reads the checkout. */
  inspect(program: Program): Promise<string>;
  /** Adds what an install leaves to the checkout. It comes once at most, and after no program but those of `inspect`. */
  install(install: Install): Promise<void>;
  /** As `run`, for the repository's own commands, which may call any program and fetch anything. */
  runScript(program: Program): Promise<string>;
}

/** It runs in a folder that holds nothing but its inputs, so it can serve every commit that has the same. */
export interface Install {
  /** The paths of the checkout's files that it reads. */
  files: string[];
  /** Files that it reads in another form than the checkout's, by path. */
  texts: Record<string, string>;
  /** All else that `run` depends on. */
  recipe: unknown;
  run(sandbox: StepSandbox): Promise<InstallResult>;
}

export interface InstallResult extends BuildResult {
  /** Another job would do better to install again, as after a script has failed. */
  isForOneJob: boolean;
  /** The packages whose install scripts failed. */
  unbuilt: string[];
}

/** What a build took from outside its commit. It decides where the build may be used again. */
export interface BuildResult {
  /** The commit fixes all that was fetched outside `runScript`, as a lock file does. */
  isLocked: boolean;
  /** A package's install script ran, which may have called a compiler. */
  ranInstallScripts: boolean;
  /** The versions that were installed, by the package's name. Those that the commit fixes can be left out. */
  dependencies: Record<string, string>;
  /** For each tool whose pinned version the build could not install, the version that it used instead. */
  substitutes: Record<string, string>;
  /** What ran in `runScript` was seen to open no connection, and to call no compiler but those that were installed. */
  isSelfContained?: boolean;
  warnings?: string[];
}

/** Speaks the launch protocol. */
export interface BenchmarkProgram extends Program {
  /**
   * For compiled code: the same program, with its functions at other addresses, chosen at random from `seed`. Where the
   * code lies can shift its time, the same way in every launch, so a change must hold over many layouts.
   */
  relink?(sandbox: StepSandbox, seed: number): Promise<Program>;
}

export interface ListedBenchmark {
  name: string;
  program: BenchmarkProgram;
  /** The harness whose own engine runs it. It then takes `step` requests, and no slices. */
  ownEngine: string | null;
  /** Its settings work only on several cores. */
  needsSeveralCores?: boolean;
  /** As its runner has listed them, for the launches of all sides. */
  settings?: Record<string, unknown>;
  /** The name of the benchmark that the user wants it set against. */
  baseline: string | null;
  disassembly: string | null;
}

/** What one side offers. */
export interface BenchmarkList {
  /** Those that the request's filters choose. */
  benchmarks: ListedBenchmark[];
  /** The names of the others. */
  unmatched: string[];
  /** The names of those that this side declares and switches off. */
  skipped?: string[];
  /** What went wrong in a file that still loaded, and may have cut the list short. */
  faults?: string[];
  runtime: string[];
  warnings: string[];
}

/** One of the repository's own files of benchmarks. */
export interface BenchmarkFile {
  path: string;
  /** An error is why it doesn't compile. */
  program: BenchmarkProgram | StepError;
  /** What the program would list, where compiling has found that out. */
  listed?: { names: string[]; skipped: string[]; faults: string[]; runtime: string[]; warnings: string[] };
  /** Where a benchmark needs options of its own, as for the runtime. */
  programFor?(name: string): BenchmarkProgram;
  /** Names the benchmarks in its place, where finding them all spoils a launch for measuring. */
  lister?: Program;
  /** Where the repository's own compiler made `program`: compiles it with perfbot's instead. */
  compilePlainly?(): Promise<BenchmarkFile | undefined>;
  /** How the harness that it was written for would run it. That is used where it can't be loaded for slices. */
  ownHarness: {
    name: string;
    /** Speaks as much of the launch protocol as listing takes. Without it, a file that doesn't load has failed. */
    lister?: Program;
    /** A shell command for the root of the checkout, which runs the named benchmarks, and with `isAll` any others. */
    run(names: string[], isAll?: boolean): string;
    /** The file that it writes there, unless it prints its results, and their format. */
    output?: string;
    format: string;
    /** The names in its results don't say which file they are from. */
    omitsPath?: boolean;
    /** Set where slices would load it but run it wrongly. It follows "because", as in "it runs in a browser". */
    neededBecause: string | null;
  } | null;
}

/** Builds one kind of repository. */
export interface Harness {
  /** The default, and the operator's variable that replaces it. */
  readonly image: { id: string; name: string; variable: string };
  /** Where it works. A container is Linux. */
  readonly systems: SystemName[];
  /** What it builds and runs with, the language's own tool first. Each side gets the versions that it pins. */
  readonly toolchain: Tool[];
  /** Files and folders for the sandbox's tools folder: path there, to path here. Changing one changes the recipe. */
  files(): Record<string, string>;
  /** The folders whose pins count before the root's. */
  pinFolders?(task: Task): string[];
  /** All that `build` reads from the task. Builds are cached under it. */
  recipe(task: Task): unknown;
  /** Runs with the build network, and leaves its result in the checkout. */
  build(sandbox: BuildSandbox, task: Task): Promise<BuildResult>;
  readonly runner?: Runner;
}

/** A harness that runs benchmarks in slices. */
export interface SlicingHarness extends Harness {
  /** The key by which a suite's entry names benchmarks for it. */
  readonly entry: { key: string; description: string };
  /** A table of its own in the configuration, with the description of each of its lists of paths. */
  readonly settings?: { key: string; lists: Record<string, string> };
  /** The executables that `runtime` may name. */
  readonly runtimes: string[];
  readonly runner: Runner;
}

export interface WarmUp {
  /** For the first launch. */
  firstNs: number;
  mostNs: number;
}

/** Makes the programs that speak the launch protocol. */
export interface Runner {
  readonly warmUp: WarmUp;
  /** The shortest snippet, for one who has sent none that works. */
  readonly example: string;
  /** Built with the build network from no commit at all, and cached. The check and `compile` find a copy in `scratch/runner-build`. */
  readonly prebuild?: { recipe(task: Task): unknown; build(sandbox: StepSandbox, task: Task): Promise<void> };
  /** A quick step that runs before any build, with no checkout and no network. Null where it would save no time. */
  checkFor(task: Task): ((sandbox: StepSandbox) => Promise<void>) | null;
  /** Runs with no network on a copy of the build. A single program serves all the benchmarks that it lists when loaded. */
  compile(sandbox: StepSandbox, task: Task): Promise<BenchmarkProgram | BenchmarkList>;
  /** Where an entry names files. Otherwise it names one project, which `compile` takes in place of a snippet. */
  readonly files?: {
    pattern: RegExp;
    skippedFolders: string[];
    /** Several files make one program. `compile` gives a `BenchmarkFile` for each program, with its name as the `path`. */
    namesPrograms?: boolean;
    /** A broken one doesn't stop the others. `variables` are those that its launches will get. */
    compile(
      sandbox: StepSandbox,
      task: Task,
      paths: string[],
      variables: Record<string, string>,
    ): Promise<BenchmarkFile[]>;
  };
  /** Globs of the benchmarks' own files, given what an entry names. Both sides run the head's copy. */
  sourcesOf(paths: string[]): string[];
  /** Whether one of those that the head lacks must go from a side that gets these of the head's. Otherwise it stays. */
  isOutdated?(path: string, laidOver: string[]): boolean;
  samplerFor(hasPerf: boolean): StackSampler;
}

/** A way to sample the stacks of a launch. */
export interface StackSampler {
  /** As the report has it. For `perf`, the wrapped program is run under perf. */
  name: string;
  /** The runner counts allocations in stretches of their own. */
  metersAllocations: boolean;
  /** For machine code with no frame pointers: perf copies the stacks, and `read` gets no `perfSamples`. It sees no waiting. */
  isNative?: boolean;
  /** `folder` is for the files that the runtime writes, and `tools` holds the harness's. */
  wrap(program: Program, folder: string, tools: string): Program;
  /** Reads a line of the symbol map that the runtime writes for perf. */
  frameOfSymbol?(symbol: string): Frame;
  /** After the launch has ended. */
  read(launch: SampledLaunch): Promise<StackSample[]>;
}

export interface SampledLaunch {
  /** Null where the harness's own engine drove it. */
  profiled: AnswerOf<'profiled'> | null;
  perfSamples: StackSample[];
  /** Of the files in the folder that match, the one with the lowest number in its name. */
  readFirst(glob: string): Promise<Buffer | null>;
  /** As the sandbox sees it, with its last slash. */
  folder: string;
  /** Resolves with what a command in the sandbox wrote to descriptor 4. */
  run(subject: string, command: string[]): Promise<string>;
}
