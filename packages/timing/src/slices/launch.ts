import { StepError } from '@perfbot/contracts';
import {
  type Answer,
  type AnswerOf,
  answerSchema,
  type LaunchRequest,
  type RequestOf,
} from '@perfbot/contracts/launch';
import { type Child, type JobSandbox, Output, type Program } from '@perfbot/sandbox';
import { AccountKeeper } from './accounts.js';
import type { TimedSlice } from './slice.js';

const LOGGED_BYTES = 8 * 1024;
const MAX_ANSWER_BYTES = 32 * 1024 ** 2;
/** How long a launch that has said its last word may take to exit. */
const EXIT_MS = 3000;

/** All that is needed to launch one side. */
export interface Launcher {
  sandbox: JobSandbox;
  program: Program;
}

/** The benchmark has switched itself off. */
export class SkipError extends StepError {}

/** One fresh process of one side, and the driver's end of its channel. Its methods reject with a `StepError`. */
export class Launch {
  readonly #output: Output;
  readonly #accounts = new AccountKeeper();
  #child: Child | null = null;
  #chunks: Buffer[] = [];
  #bytes = 0;
  #hasExited = false;
  #wake: () => void = () => {};

  /** Only a `logged` launch copies its output to the log, since every launch would print the same. */
  constructor(
    private readonly launcher: Launcher,
    logged: boolean,
  ) {
    this.#output = new Output(launcher.sandbox.log, logged ? LOGGED_BYTES : 0);
  }

  async start(): Promise<AnswerOf<'loaded'>> {
    const { sandbox, program } = this.launcher;
    this.#child = await sandbox.spawn(program.command, {
      env: program.env,
      onOutput: (bytes) => this.#output.add(bytes),
      onChannel: (bytes) => {
        if (this.#bytes <= MAX_ANSWER_BYTES) this.#chunks.push(bytes);
        this.#bytes += bytes.length;
        if (bytes.includes('\n')) this.#wake();
      },
    });
    void this.#child.exited.then(() => {
      this.#hasExited = true;
      this.#wake();
    });
    return this.#ask(null, 'loaded', 'Loading the snippet');
  }

  select(name: string): Promise<AnswerOf<'selected'>> {
    return this.#ask({ type: 'select', name }, 'selected', 'The set-up');
  }

  async call(name: string): Promise<AnswerOf<'called'>> {
    const answer = await this.#ask({ type: 'call', name }, 'called', 'A call of the benchmark');
    await this.#until(() => this.#hasExited, EXIT_MS);
    return answer;
  }

  async slice(count: number, empty: boolean): Promise<TimedSlice> {
    const request = { type: 'slice', count, empty, readsAll: this.#accounts.readsAll } as const;
    const { type: _, readings, ...timed } = await this.#ask(request, 'timed', 'A call of the benchmark');
    if (this.launcher.sandbox.rules.ignoresAccounts) return timed;
    return { ...timed, accounts: readings && this.#accounts.add(timed.wallNs, readings) };
  }

  step(): Promise<AnswerOf<'stepped'>> {
    return this.#ask({ type: 'step' }, 'stepped', 'An iteration of the benchmark');
  }

  startProfile(options: Omit<RequestOf<'start-profile'>, 'type'>): Promise<unknown> {
    return this.#ask({ type: 'start-profile', ...options }, 'profiling', 'Starting the profiler');
  }

  stopProfile(): Promise<AnswerOf<'profiled'>> {
    return this.#ask({ type: 'stop-profile' }, 'profiled', 'Stopping the profiler');
  }

  async finish(inspect: boolean, exitMs = EXIT_MS): Promise<AnswerOf<'finished'>> {
    const answer = await this.#ask({ type: 'finish', inspect }, 'finished', 'The clean-up');
    await this.#until(() => this.#hasExited, exitMs);
    return answer;
  }

  async dispose(): Promise<void> {
    if (!this.#hasExited) await this.#child?.kill();
    this.#output.flush();
  }

  async #ask<Type extends Answer['type']>(
    request: LaunchRequest | null,
    type: Type,
    subject: string,
  ): Promise<AnswerOf<Type>> {
    if (request) this.#child?.send(`${JSON.stringify(request)}\n`);
    const { errors, rules } = this.launcher.sandbox;
    const { callSeconds } = rules.limits;
    const hasLine = (): boolean => this.#chunks.at(-1)?.includes('\n') ?? false;
    await this.#until(() => hasLine() || this.#hasExited, callSeconds * 1000);
    if (!hasLine()) {
      if (!this.#child || !this.#hasExited) throw errors.timedOut(subject, callSeconds, this.#output.tail);
      throw errors.exited("The benchmark's process", await this.#child.exited, this.#output.tail);
    }
    const answer = decode(Buffer.concat(this.#chunks).toString());
    [this.#chunks, this.#bytes] = [[], 0];
    if (answer?.type === 'failed') {
      const { message, excerpt, isMissingApi, isSkipped } = answer;
      if (isSkipped) throw new SkipError(message.slice(0, 1000));
      throw errors.reported(message.slice(0, 1000), excerpt, isMissingApi ? 'missing-api' : undefined);
    }
    if (answer?.type !== type)
      throw new StepError("The benchmark's process wrote to the harness's channel, descriptor 4.");
    return answer as AnswerOf<Type>;
  }

  #until(isDone: () => boolean, milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, milliseconds);
      this.#wake = () => {
        if (!isDone()) return;
        clearTimeout(timer);
        resolve();
      };
      this.#wake();
    });
  }
}

function decode(line: string): Answer | null {
  try {
    return answerSchema.parse(JSON.parse(line));
  } catch {
    return null;
  }
}
