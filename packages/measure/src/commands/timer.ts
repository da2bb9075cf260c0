import { fileURLToPath } from 'node:url';
import { decodeText, LIMITS } from '@perfbot/formats';
import { StepError } from '@perfbot/harness';
import type { Child } from '@perfbot/sandbox';
import { exitError, timeError } from '../endings.js';
import { Output } from '../output.js';
import type { Stage } from '../stage.js';

export const TIMER_TOOLS = { 'timer.pl': fileURLToPath(new URL('../../timer/timer.pl', import.meta.url)) };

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
  seconds: number;
  /** Keeps what it writes to standard error out of `output`. */
  separatesErrors?: boolean;
}

export interface Timing {
  /** The wall time, less the waits for a core that the box knows of. */
  time: number;
  wall: number;
  /** Those waits. Null where the box knows of none. */
  waited: number | null;
  cpu: number;
  memory: number;
  pageFaults: number;
  contextSwitches: number;
  preemptions: number;
  /** Set when it ended by itself with a status other than 0. */
  exit: StepError | null;
}

/** The driver's end of `timer.pl`, which stays in one side's box between commands. Rejects with a `StepError`. */
export class Timer {
  readonly #stage: Stage;
  #child: Child | null = null;
  #hasLeftovers = false;
  #complaints = new Output(() => {}, 0);
  #onAnswer: (line: string | null) => void = () => {};

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  /** Whether its commands have left a process running. */
  get hasLeftovers(): boolean {
    return this.#hasLeftovers;
  }

  async run({ command, env, subject, seconds, separatesErrors }: TimedCommand): Promise<Timing> {
    const { box, memoryBytes } = this.#stage.launcher;
    const child = this.#child ?? (await this.#start());
    const words = [
      `O${box.folders.scratch}/${OUTPUT}`,
      `E${box.folders.scratch}/${separatesErrors ? ERRORS : OUTPUT}`,
      ...Object.entries(env).map(([name, value]) => `V${name}=${value}`),
      ...command.map((argument) => `A${argument}`),
    ];
    const waitsBefore = box.coreWaits();
    const request = words.map((word) => word[0] + Buffer.from(word.slice(1)).toString('hex')).join(' ');
    const answer = await this.#ask(child, request, seconds);
    const waitsAfter = box.coreWaits();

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
      return { ...used, exit: exitError(subject, { status, outOfMemory: false }, tail, memoryBytes) };
    }
    // Only a stopped box tells whether it ran out of memory.
    await this.close();
    const exit = await child.exited;
    if (answer === undefined) throw timeError(subject, Math.round(seconds), tail);
    if (answer !== null) throw exitError(subject, { ...exit, status }, tail, memoryBytes);
    if (exit.status === NOT_FOUND) throw new StepError('Timing a command needs perl, which the image lacks. Add it.');
    throw exitError(subject, exit, tail + this.#complaints.tail, memoryBytes);
  }

  /** What the last command printed. */
  async output(): Promise<string> {
    return decodeText((await this.#stage.scratch.read(OUTPUT, LIMITS.size, "The command's output")) ?? Buffer.alloc(0));
  }

  /** The end of what the last command wrote to standard error, where that was kept apart. */
  async errors(): Promise<string> {
    return decodeText(await this.#stage.scratch.tail(ERRORS, TAIL_BYTES));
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
    const { box } = this.#stage.launcher;
    let line = '';
    const child = await box.spawn(['perl', `${box.folders.tools}/timer.pl`], {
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
    const { scratch, launcher } = this.#stage;
    const tails = await Promise.all(
      [OUTPUT, ...(hasErrors ? [ERRORS] : [])].map((name) => scratch.tail(name, TAIL_BYTES)),
    );
    const output = new Output(() => {}, 0);
    output.add(Buffer.concat(tails));
    return output.tail.replaceAll(`${launcher.box.folders.work}/`, '');
  }
}
