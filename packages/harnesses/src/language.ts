import type { StackSample } from '@perfbot/contracts';
import type { OutputSigns, StepSandbox } from '@perfbot/sandbox';
import type { RepositoryFiles } from './common/repository-files.js';
import type { BuildResult, BuildSandbox, SlicingHarness } from './harness.js';
import type { Syntax } from './syntax.js';
import type { Task } from './task.js';
import type { Tool } from './toolchain.js';

export interface FoundSuite {
  /** It is tidied into a valid name that no other suite has. */
  name: string;
  /** As it is written in the configuration. */
  suite: Record<string, unknown>;
  comment?: string;
}

export type FindSuites = (files: RepositoryFiles) => Promise<FoundSuite[]>;

/** A file that is plainly a benchmark, but that no harness can slice. */
export interface FoundScript {
  path: string;
  /** The shell command that starts it at the root of the checkout. */
  run: string;
}

export type FindScripts = (files: RepositoryFiles) => Promise<FoundScript[]>;

/** How a build reaches the outside. */
export interface BuildNetwork {
  proxy: URL | null;
  /** The operator's mirror of this language's packages. */
  mirror: string | null;
  /** The path of the certificates to trust. */
  caBundle: string | null;
}

/**
 * A runtime's own profiler, inside a server that perfbot only starts. Each process puts a file `ID.waiting` in the folder.
 * Once `start` is there it samples, and renames its file to `ID.sampling`. Once `stop` is, that becomes `ID.NAME`, with the samples.
 */
export interface ServerSampler {
  /** As the report has it. */
  name: string;
  /** What it needs among the sandbox's tools. */
  files: Record<string, string>;
  /** What makes the runtime load it. `folder` has its last slash, and `given` are the server's own variables. */
  variables(folder: string, tools: string, given: Record<string, string>): Record<string, string>;
  /** One process's file, with the CPU time that it used meanwhile. */
  read(text: string, checkout: string): { cpuNs: number; samples: StackSample[] };
}

/** All that perfbot knows about one language. */
export interface Language extends Syntax {
  /** The tools whose versions a repository can pin. */
  readonly toolchain: Tool[];
  /** Without one, its benchmarks run as commands. */
  readonly harness?: SlicingHarness;
  /** The files may be a pull request's, so these suites hold paths and never commands. */
  readonly discover?: FindSuites;
  /** These are only named, and never run unasked. A file that `discover` has read costs nothing to read again. */
  readonly findScripts?: FindScripts;
  /** The libraries whose benchmarks that finds. */
  readonly frameworks?: string[];
  /** The names of this machine's variables that its tools need in plain processes. */
  readonly hostVariables?: RegExp;
  /** For every build, since a repository in any language may generate its code with this one. */
  readonly buildVariables?: Record<string, string>;
  /** Without one, its servers are profiled by perf. */
  readonly serverSampler?: ServerSampler;
  readonly outputSigns?: Partial<OutputSigns>;
  /** Its package registry, and the operator's variable that names a mirror of it. */
  readonly registry?: { id: string; variable: string };
  /** What its tools need beyond the usual variables, to use the build's network. */
  networkVariables?(network: BuildNetwork, sandbox: StepSandbox): Promise<Record<string, string>>;
  /** For a suite of commands: builds a repository that has its packages, and gives null for any other. */
  buildForCommands?(sandbox: BuildSandbox, task: Task): Promise<BuildResult | null>;
  /** Lists what a suite's own build has left in the checkout. The pattern's groups are a package's name and version. */
  readonly installedPackages?: { script: string; pattern: RegExp };
  /** Only the default language needs them. */
  readonly examples?: {
    /** The id of their snippet language, and its tag. */
    id: string;
    tag: string;
    /** A snippet that calls the repository's code, and one for measuring noise. */
    first: string;
    noise: string;
    /** The playground's repository: its files, those that its pull request changes, and a snippet that compares them. */
    playground(): Promise<{ files: Record<string, string>; change: Record<string, string>; snippet: string }>;
  };
}
