import { StepError } from '@perfbot/contracts';
import { decodeText, LIMITS } from '@perfbot/formats';
import { type Child, type JobSandbox, Output } from '@perfbot/sandbox';

const OUTPUT = 'perfbot-output';
const ERRORS = 'perfbot-errors';
const TAIL_BYTES = 64 * 1024;
const NOT_FOUND = 127;
const KILLED = 137;
const STOP_SECONDS = 10;

export interface TimedCommand {
  command: string[];
  env: Record<string, string>;
  /** Starts the sentence that explains a failure. */
  subject: string;
  /** It is cut to what is left of the job's time. */
  seconds: number;
  /** Keeps what it writes to standard error out of `output`. */
  separatesErrors?: boolean;
}

export interface Timing {
  /** The wall time, less the waits for a core that the sandbox knows of. */
  time: number;
  wall: number;
  /** Those waits. Null where the sandbox knows of none. */
  waited: number | null;
  cpu: number;
  memory: number;
  pageFaults: number;
  contextSwitches: number;
  preemptions: number;
  /** Set when it ended by itself with a status other than 0. */
  exit: StepError | null;
}

/** The driver's end of `timer.pl`, which stays in one side's sandbox between commands. Rejects with a `StepError`. */
export class Timer {
  #child: Child | null = null;
  #hasLeftovers = false;
  #complaints = new Output(() => {}, 0);
  #onAnswer: (line: string | null) => void = () => {};

  constructor(private readonly sandbox: JobSandbox) {}

  /** Whether its commands have left a process running. */
  get hasLeftovers(): boolean {
    return this.#hasLeftovers;
  }

  async run({ command, env, subject, seconds: limit, separatesErrors }: TimedCommand): Promise<Timing> {
    const { sandbox } = this;
    const seconds = sandbox.rules.deadline.secondsWithin(limit);
    const child = this.#child ?? (await this.#start());
    const words = [
      `O${sandbox.folders.scratch}/${OUTPUT}`,
      `E${sandbox.folders.scratch}/${separatesErrors ? ERRORS : OUTPUT}`,
      ...Object.entries(env).map(([name, value]) => `V${name}=${value}`),
      ...command.map((argument) => `A${argument}`),
    ];
    const waitsBefore = sandbox.coreWaits();
    const request = words.map((word) => word[0] + Buffer.from(word.slice(1)).toString('hex')).join(' ');
    const answer = await this.#ask(child, request, seconds);
    const waitsAfter = sandbox.coreWaits();

    const [
      status = KILLED,
      wall = 0,
      cpu = 0,
      memory = 0,
      pageFaults = 0,
      contextSwitches = 0,
      preemptions = 0,
      left = 0,
    ] = answer?.split(' ').map(Number) ?? [];
    this.#hasLeftovers = left === 1;
    const waited = waitsBefore === null || waitsAfter === null ? null : waitsAfter - waitsBefore;
    // The account also holds the timer's own waits, so the CPU time is a floor.
    const time = Math.min(wall, Math.max(cpu, wall - (waited ?? 0)));
    const used = { time, wall, waited, cpu, memory, pageFaults, contextSwitches, preemptions };
    if (status === 0) return { ...used, exit: null };
    const tail = await this.#tail(separatesErrors);
    if (status !== KILLED) {
      return { ...used, exit: sandbox.errors.exited(subject, { status, outOfMemory: false }, tail) };
    }
    // Only a stopped sandbox tells whether it ran out of memory.
    await this.close();
    const exit = await child.exited;
    if (answer === undefined) throw sandbox.errors.timedOut(subject, Math.round(seconds), tail);
    if (answer !== null) throw sandbox.errors.exited(subject, { ...exit, status }, tail);
    if (exit.status === NOT_FOUND) throw new StepError('Timing a command needs perl, which the image lacks. Add it.');
    throw sandbox.errors.exited(subject, exit, tail + this.#complaints.tail);
  }

  /** What the last command printed. */
  async output(): Promise<string> {
    return decodeText(
      (await this.sandbox.scratch.read(OUTPUT, LIMITS.size, "The command's output")) ?? Buffer.alloc(0),
    );
  }

  /** The end of what the last command wrote to standard error, where that was kept apart. */
  async errors(): Promise<string> {
    return decodeText(await this.sandbox.scratch.tail(ERRORS, TAIL_BYTES));
  }

  /** Ends whatever the commands left running. */
  async endLeftovers(): Promise<void> {
    if (this.#child && this.#hasLeftovers) await this.#ask(this.#child, '', STOP_SECONDS);
    this.#hasLeftovers = false;
  }

  async close(): Promise<void> {
    await this.endLeftovers();
    const child = this.#child;
    this.#child = null;
    await child?.kill();
  }

  /** Null when the timer has died, and undefined when the time is up. */
  #ask(child: Child, request: string, seconds: number): Promise<string | null | undefined> {
    let clock: NodeJS.Timeout | undefined;
    return new Promise<string | null | undefined>((resolve) => {
      this.#onAnswer = resolve;
      clock = setTimeout(resolve, seconds * 1000, undefined);
      child.send(`${request}\n`);
    }).finally(() => clearTimeout(clock));
  }

  async #start(): Promise<Child> {
    const { sandbox } = this;
    let line = '';
    const child = await sandbox.spawn(['perl', `${sandbox.folders.tools}/timer.pl`], {
      env: {},
      onOutput: (bytes) => this.#complaints.add(bytes),
      onChannel: (bytes) => {
        line = (line + bytes).slice(-1000);
        if (!line.endsWith('\n')) return;
        this.#onAnswer(line);
        line = '';
      },
    });
    void child.exited.then(() => {
      if (this.#child !== child) return;
      this.#child = null;
      this.#onAnswer(null);
    });
    this.#child = child;
    return child;
  }

  async #tail(hasErrors = false): Promise<string> {
    const { scratch, folders } = this.sandbox;
    const tails = await Promise.all(
      [OUTPUT, ...(hasErrors ? [ERRORS] : [])].map((name) => scratch.tail(name, TAIL_BYTES)),
    );
    const output = new Output(() => {}, 0);
    output.add(Buffer.concat(tails));
    return output.tail.replaceAll(`${folders.work}/`, '');
  }
}
