import { StepError } from '@perfbot/contracts';
import { type Answer, type AnswerOf, answerSchema, type LaunchRequest } from '@perfbot/contracts/launch';
import type { Child } from '@perfbot/sandbox';
import { type JobSandbox, Output, type Program } from '@perfbot/sandbox';

const LOGGED_BYTES = 8 * 1024;
const MAX_ANSWER_BYTES = 32 * 1024 ** 2;
/** How long a launch that has said its last word may take to exit. */
const EXIT_MS = 3000;

/** All that is needed to launch one side. */
export interface Launcher {
  sandbox: JobSandbox;
  program: Program;
}

/** One fresh process of one side, and the driver's end of its channel. Its methods reject with a `StepError`. */
export class Launch {
  readonly #launcher: Launcher;
  readonly #output: Output;
  #child: Child | null = null;
  #chunks: Buffer[] = [];
  #bytes = 0;
  #hasExited = false;
  #wake: () => void = () => {};

  /** Only a `logged` launch copies its output to the log, since every launch would print the same. */
  constructor(launcher: Launcher, logged: boolean) {
    this.#launcher = launcher;
    this.#output = new Output(launcher.sandbox.log, logged ? LOGGED_BYTES : 0);
  }

  async start(): Promise<AnswerOf<'loaded'>> {
    const { sandbox, program } = this.#launcher;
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
    return this.#expect('loaded', 'Loading the snippet');
  }

  select(name: string, isProfiled?: boolean): Promise<AnswerOf<'selected'>> {
    this.#send({ type: 'select', name, isProfiled });
    return this.#expect('selected', 'The set-up');
  }

  async call(name: string): Promise<AnswerOf<'called'>> {
    this.#send({ type: 'call', name });
    const answer = await this.#expect('called', 'A call of the benchmark');
    await this.#until(() => this.#hasExited, EXIT_MS);
    return answer;
  }

  slice(count: number, empty: boolean): Promise<AnswerOf<'timed'>> {
    this.#send({ type: 'slice', count, empty });
    return this.#expect('timed', 'A call of the benchmark');
  }

  step(): Promise<AnswerOf<'stepped'>> {
    this.#send({ type: 'step' });
    return this.#expect('stepped', 'An iteration of the benchmark');
  }

  async watch(request: Extract<LaunchRequest, { type: 'watch' }>): Promise<void> {
    this.#send(request);
    await this.#expect('watching', 'Starting the profiler');
  }

  unwatch(): Promise<AnswerOf<'watched'>> {
    this.#send({ type: 'unwatch' });
    return this.#expect('watched', 'Stopping the profiler');
  }

  async finish(inspect: boolean, exitMs = EXIT_MS): Promise<AnswerOf<'finished'>> {
    this.#send({ type: 'finish', inspect });
    const answer = await this.#expect('finished', 'The clean-up');
    await this.#until(() => this.#hasExited, exitMs);
    return answer;
  }

  async dispose(): Promise<void> {
    if (!this.#hasExited) await this.#child?.kill();
    this.#output.flush();
  }

  #send(request: LaunchRequest): void {
    this.#child?.send(`${JSON.stringify(request)}\n`);
  }

  async #expect<Type extends Answer['type']>(type: Type, subject: string): Promise<AnswerOf<Type>> {
    const { errors, rules } = this.#launcher.sandbox;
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
      const { message, excerpt, isMissingApi } = answer;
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
