import type { Config, Suite } from '@perfbot/config';
import type { Request } from '@perfbot/results';
import type { Folders } from '@perfbot/sandbox';
import type { StepError } from './step-error.js';
import type { Tool } from './tool.js';

export interface Program {
  command: string[];
  env: Record<string, string>;
}

/** One side's checkout inside its sandbox. Its files are untrusted, so only programs in there may read them. */
export interface Workbench {
  readonly folders: Folders;
  /** Puts a new file in the scratch folder, and returns its path in the sandbox. */
  write(name: string, text: string): Promise<string>;
  /** Resolves with what the program wrote to descriptor 4. Rejects with a `StepError`. */
  run(program: Program): Promise<string>;
  /** As `run`, within the time limit of one call of a benchmark. `subject` starts the sentence that explains a failure. */
  call(subject: string, program: Program): Promise<string>;
}

export interface BuildWorkbench extends Workbench {
  /** As `run`, for the repository's own commands, which may call any program and fetch anything. */
  runScript(program: Program): Promise<string>;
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
}

export interface Benchmark {
  name: string;
  /** Speaks the launch protocol. */
  program: Program;
  /** It takes `step` requests, and no slices. */
  hasOwnEngine: boolean;
  /** Its settings work only on several cores. */
  needsSeveralCores?: boolean;
  /** The name of the benchmark that the user wants it set against. */
  baseline: string | null;
  disassembly: string | null;
}

/** What one side offers. */
export interface Catalogue {
  /** Those that the request's filters choose. */
  benchmarks: Benchmark[];
  /** The names of the others. */
  unmatched: string[];
  /** The names of those that this side declares and switches off. */
  skipped?: string[];
  runtime: string[];
  warnings: string[];
}

/** One of the repository's own files of benchmarks. */
export interface BenchmarkFile {
  path: string;
  /** Speaks the launch protocol. An error is why it doesn't compile. */
  program: Program | StepError;
  /** How the harness that it was written for would run it. That is used where it can't be loaded for slices. */
  ownHarness: {
    name: string;
    /** A shell command for the root of the checkout, the file that it writes there, and that file's format. */
    run: string;
    output: string;
    format: string;
    /** Set where slices would load it but run it wrongly. It follows "because", as in "its config has plugins". */
    neededBecause: string | null;
  } | null;
}

export interface Task {
  request: Request;
  /** Its `build` is the suite's, where that has one. */
  config: Config;
  suite: Suite | null;
}

/** Teaches the pipeline one language. */
export interface Harness {
  /** Files and folders for the sandbox's tools folder: path there, to path here. Changing one changes the recipe. */
  readonly tools: Record<string, string>;
  /** How long the first launch warms up, and the longest that any does. */
  readonly warmUp: { firstNs: number; mostNs: number };
  /** Whose stacks a profile shows. V8 hands them over in the launch protocol, and .NET's are sampled from outside. */
  readonly stacks: 'v8' | 'dotnet';
  /** What it builds and runs with, the language's own tool first. Each side gets the versions that it pins. */
  readonly toolchain: Tool[];
  /** The folders whose pins count before the root's. */
  pinFolders?(task: Task): string[];
  /** Built with the build network in an empty folder, and cached. The check and `compile` find a copy in `scratch/kit`. */
  readonly kit?: { recipe(task: Task): unknown; build(workbench: Workbench, task: Task): Promise<void> };
  /** A quick step that runs before any build, with no checkout and no network. Null where it would save no time. */
  checkFor(task: Task): ((workbench: Workbench) => Promise<void>) | null;
  /** All that `build` reads from the task. Builds are cached under it. */
  recipe(task: Task): unknown;
  /** Runs with the build network, and leaves its result in the checkout. */
  build(workbench: BuildWorkbench, task: Task): Promise<BuildResult>;
  /** Runs with no network on a copy of the build. A single program serves all the benchmarks that it lists when loaded. */
  compile(workbench: Workbench, task: Task): Promise<Program | Catalogue>;
  /** As `compile`, for files of the checkout. A broken one doesn't stop the others. */
  compileFiles?(workbench: Workbench, task: Task, paths: string[]): Promise<BenchmarkFile[]>;
}
