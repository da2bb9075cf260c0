import type { Config } from '@perfbot/config';
import type { Request } from '@perfbot/results';
import type { Folders } from '@perfbot/sandbox';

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
}

export interface Task {
  request: Request;
  config: Config;
}

/** Teaches the pipeline one language. */
export interface Harness {
  /** Files and folders for the sandbox's tools folder: path there, to path here. Changing one changes the recipe. */
  readonly tools: Record<string, string>;
  /** How long the first launch warms up, and the longest that any does. */
  readonly warmUp: { firstNs: number; mostNs: number };
  /** All that `build` reads from the task. Builds are cached under it. */
  recipe(task: Task): unknown;
  /** Runs with the build network, and leaves its result in the checkout. */
  build(workbench: Workbench, task: Task): Promise<void>;
  /** Runs with no network on a copy of the build. The program that it returns speaks the launch protocol. */
  compile(workbench: Workbench, task: Task): Promise<Program>;
}
