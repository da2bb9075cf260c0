import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Deadline } from './deadline.js';
import { ExitErrors, type OutputSigns } from './exit-errors.js';
import { Output } from './output.js';
import type { Child, Folders, Program, Sandbox, SpawnOptions, StepSandbox } from './sandbox.js';
import { SandboxFiles } from './sandbox-files.js';
import { relativeTo, searchPath } from './system/paths.js';

const LOGGED_BYTES = 8 * 1024 ** 2;
const MAX_ANSWER_BYTES = 32 * 1024 ** 2;

export interface SandboxLimits {
  memoryBytes: number;
  processes: number;
  /** For what one program prints. */
  outputBytes: number;
  buildSeconds: number;
  /** For loading the snippet, for a set-up, and for one call of a benchmark. */
  callSeconds: number;
}

/** The image and the variables that give a sandbox its toolchain. */
export interface SandboxEnvironment {
  imageId: string;
  /** Folders that come before the sandbox's own `path`. A relative one is in the checkout. */
  bins: string[];
  path: string;
  env: Record<string, string>;
}

export const plainImage = (imageId: string): SandboxEnvironment => ({ imageId, bins: [], path: '', env: {} });

export interface SandboxRules {
  limits: SandboxLimits;
  deadline: Deadline;
  signs: OutputSigns;
  isContainer: boolean;
  /** Times go by the wall clock alone, as where the system keeps no scheduler's accounts. */
  ignoresAccounts?: boolean;
}

export interface StepOptions {
  /** Starts the sentence that explains a failure, such as `The build`. */
  subject: string;
  /** For all of its programs together. The default is a build's limit. */
  seconds?: number;
  env?: Record<string, string>;
  log?: (line: string) => void;
}

/** A sandbox with a side's toolchain, held to its job's limits. */
export class JobSandbox implements Sandbox {
  readonly folders: Folders;
  readonly files: SandboxFiles;
  readonly scratch: SandboxFiles;
  readonly errors: ExitErrors;
  readonly #variables: Record<string, string>;

  constructor(
    private readonly bare: Sandbox,
    private readonly onHost: Folders,
    { bins, path, env }: SandboxEnvironment,
    readonly rules: SandboxRules,
    readonly log: (line: string) => void,
  ) {
    this.folders = bare.folders;
    this.files = new SandboxFiles(onHost.work);
    this.scratch = new SandboxFiles(onHost.scratch);
    this.errors = new ExitErrors(rules.limits.memoryBytes, rules.signs);
    this.#variables = { ...env, ...(bins.length > 0 && { PATH: searchPath(bare.folders.work, bins, path) }) };
  }

  readonly pin: Sandbox['pin'] = (cores) => this.bare.pin(cores);
  readonly servesOutside: Sandbox['servesOutside'] = () => this.bare.servesOutside();
  readonly coreWaits: Sandbox['coreWaits'] = () => (this.rules.ignoresAccounts ? null : this.bare.coreWaits());
  readonly close: Sandbox['close'] = () => this.bare.close();

  /** It ends a program that prints without end. */
  async spawn(command: string[], options: SpawnOptions): Promise<Child> {
    const { limits, deadline } = this.rules;
    deadline.signal.throwIfAborted();
    let printed = 0;
    let child: Child | undefined;
    let ending: Promise<void> | undefined;
    const onOutput = (bytes: Buffer): void => {
      printed += bytes.length;
      if (printed <= limits.outputBytes) options.onOutput(bytes);
      else ending ??= child?.kill().catch(() => {});
    };
    child = await this.bare.spawn(command, { ...options, env: { ...this.#variables, ...options.env }, onOutput });
    const exited = child.exited.then((exit) => (ending ? { ...exit, printedOver: limits.outputBytes } : exit));
    return { ...child, exited };
  }

  forStep(options: StepOptions): StepSandbox {
    const { buildSeconds, callSeconds } = this.rules.limits;
    const seconds = options.seconds ?? this.rules.deadline.secondsWithin(buildSeconds);
    const endOfStep = performance.now() + seconds * 1000;
    return {
      folders: this.folders,
      hostVariables: this.bare.hostVariables && { ...this.bare.hostVariables, ...this.#variables, ...options.env },
      write: async (name, text) => {
        // Exclusive, so that a link left by the repository's code is never followed.
        await writeFile(join(this.onHost.scratch, name), text, { flag: 'wx', mode: 0o644 });
        return `${this.folders.scratch}/${name}`;
      },
      run: (program) => this.#run(program, { ...options, seconds }, endOfStep),
      call: (subject, program) =>
        this.#run(program, { ...options, subject, seconds: callSeconds }, performance.now() + callSeconds * 1000),
    };
  }

  async #run(program: Program, options: StepOptions & { seconds: number }, endsAt: number): Promise<string> {
    const { subject, seconds, env, log = this.log } = options;
    const output = new Output(log, LOGGED_BYTES);
    const answer: Buffer[] = [];
    let answerBytes = 0;
    const child = await this.spawn(program.command, {
      env: { ...env, ...program.env },
      onOutput: (bytes) => output.add(bytes),
      onChannel: (bytes) => {
        answerBytes += bytes.length;
        if (answerBytes <= MAX_ANSWER_BYTES) answer.push(bytes);
      },
    });
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      child.kill().catch((error) => log(`Could not stop it: ${error.message}`));
    }, endsAt - performance.now());
    const exit = await child.exited.finally(() => clearTimeout(timer));
    output.flush();
    if (!isLate && exit.status === 0) return Buffer.concat(answer).toString();
    const tail = relativeTo(this.folders.work, output.tail);
    throw isLate ? this.errors.timedOut(subject, seconds, tail) : this.errors.exited(subject, exit, tail);
  }
}
