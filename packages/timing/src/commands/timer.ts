import { StepError } from '@perfbot/contracts';
import { decodeText, LIMITS } from '@perfbot/formats';
import { type Child, type JobSandbox, Output, relativeTo, timerCommand } from '@perfbot/sandbox';
import { parseReading, type Reading } from './turns/readings.js';

const OUTPUT = 'perfbot-output';
const ERRORS = 'perfbot-errors';
const TAIL_BYTES = 64 * 1024;
/** Enough for the longest path, in hexadecimal. */
const MAX_LINE = 10_000;
const NOT_FOUND = 127;
const KILLED = 137;
const STOP_SECONDS = 10;

/** A file or a port that a command is about to use. `meet` leaves it as it is, and `blind` stands for any. */
export interface Claim {
  kind: 'take' | 'meet' | 'blind';
  name: string;
}

/** Follows a command while it runs, where the system allows. The time that a handler takes is outside the command's limit. */
export interface Watch {
  everyMs: number;
  /** Stops the command until `onReading` has resolved. */
  stops?: boolean;
  keepsToOneCore?: boolean;
  onReading(reading: Reading): Promise<void>;
  /** Holds each call that would use something outside its `own` folders, until `onClaim` has resolved. */
  claims?: { own: string[]; onClaim(claim: Claim): Promise<void> };
}

export interface TimedCommand {
  command: string[];
  env: Record<string, string>;
  /** Starts the sentence that explains a failure. */
  subject: string;
  /** It is cut to what is left of the job's time. */
  seconds: number;
  /** Keeps what it writes to standard error out of `output`. */
  separatesErrors?: boolean;
  watch?: Watch;
}

export interface Timing {
  /** The wall time, less the waits for a core that the sandbox knows of. */
  time: number;
  /** Without the time for which it was stopped. */
  wall: number;
  elapsed: number;
  /** Its `time` is from turns with the other side. */
  tookTurns?: boolean;
  /** Those waits. Null where the sandbox knows of none. */
  waited: number | null;
  cpu: number;
  /** That of the processes that ended after their parents. */
  orphanCpu: number;
  memory: number;
  pageFaults: number;
  contextSwitches: number;
  preemptions: number;
  /** The calls that were held for their claims. */
  heldCalls: number;
  /** Set when it ended by itself with a status other than 0. */
  exit: StepError | null;
}

function wordsOf({ everyMs, stops, keepsToOneCore, claims }: Watch): string[] {
  const own = claims?.own.map((folder) => `C${folder}`) ?? [];
  return [`T${everyMs * 1e6}`, ...(stops ? ['S'] : []), ...(keepsToOneCore ? ['P'] : []), ...own];
}

/** The driver's end of the timer, which stays in one side's sandbox between commands. Rejects with a `StepError`. */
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

  async run({ command, env, subject, seconds: limit, separatesErrors, watch }: TimedCommand): Promise<Timing> {
    const { sandbox } = this;
    const seconds = sandbox.rules.deadline.secondsWithin(limit);
    const child = this.#child ?? (await this.#start());
    const words = [
      `O${sandbox.folders.scratch}/${OUTPUT}`,
      `E${sandbox.folders.scratch}/${separatesErrors ? ERRORS : OUTPUT}`,
      ...Object.entries(env).map(([name, value]) => `V${name}=${value}`),
      ...command.map((argument) => `A${argument}`),
      ...(watch ? wordsOf(watch) : []),
    ];
    const waitsBefore = sandbox.coreWaits();
    const request = words.map((word) => word[0] + Buffer.from(word.slice(1)).toString('hex')).join(' ');
    const startedAt = performance.now();
    const answer = await this.#follow(child, request, seconds, watch);
    const elapsed = (performance.now() - startedAt) * 1e6;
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
      orphanCpu = 0,
      heldCalls = 0,
    ] = answer?.split(' ').map(Number) ?? [];
    this.#hasLeftovers = left === 1;
    const waited = waitsBefore === null || waitsAfter === null ? null : waitsAfter - waitsBefore;
    // The account also holds the timer's own waits, so the CPU time is a floor.
    const time = Math.min(wall, Math.max(cpu, wall - (waited ?? 0)));
    const used = {
      time,
      wall,
      elapsed,
      waited,
      cpu,
      orphanCpu,
      memory,
      pageFaults,
      contextSwitches,
      preemptions,
      heldCalls,
    };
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

  /** As `#ask`, for the line that ends a command. */
  async #follow(child: Child, request: string, limit: number, watch?: Watch): Promise<string | null | undefined> {
    for (let [line, seconds] = [request, limit]; ; line = '') {
      const askedAt = performance.now();
      const answer = await this.#ask(child, line, seconds);
      seconds -= (performance.now() - askedAt) / 1000;
      const [kind, ...words] = answer?.trim().split(' ') ?? [];
      if (kind === 'turn') await watch?.onReading(parseReading(words));
      else if (kind === 'take' || kind === 'meet' || kind === 'blind')
        await watch?.claims?.onClaim({ kind, name: Buffer.from(words[0] ?? '', 'hex').toString() });
      else return answer;
      if (this.#child !== child) return null;
      seconds = this.sandbox.rules.deadline.secondsWithin(seconds);
      if (seconds <= 0) return undefined;
    }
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
    const child = await sandbox.spawn(timerCommand(sandbox.folders), {
      env: {},
      onOutput: (bytes) => this.#complaints.add(bytes),
      onChannel: (bytes) => {
        line = (line + bytes).slice(-MAX_LINE);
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
    return relativeTo(folders.work, output.tail);
  }
}
