import { fileURLToPath } from 'node:url';
import { StepError } from '@perfbot/contracts';
import { type Child, type Exit, type JobSandbox, Output } from '@perfbot/sandbox';
import { ANSWERS, type AnswerOf, type Fault, faultSchema, type Requests, type Verb } from './protocol.js';

/** Every job has it, since any suite may hold a service. */
export const GENERATOR_FILES = { generator: fileURLToPath(new URL('../../dist/services/generator', import.meta.url)) };

const SUBJECT = 'The load generator';
const NOT_FOUND = 127;
const MAX_ANSWER_LENGTH = 32 * 1024 ** 2;
const QUIT_MS = 10_000;

/** What the server did wrong. */
export class ServerFault extends Error {
  constructor(readonly found: Fault) {
    super(found.fault);
  }
}

/** The time for an answer is up, and the generator has been ended with all that it started. */
export class NoAnswer extends Error {}

/** The driver's end of `generator/main.pl`. */
export class Generator {
  #hasEnded = false;
  #line = '';
  #onAnswer: (answer: string | Exit) => void = () => {};
  #child!: Child;
  readonly #complaints = new Output(() => {}, 0);

  private constructor(private readonly sandbox: JobSandbox) {}

  static async start(sandbox: JobSandbox): Promise<Generator> {
    const generator = new Generator(sandbox);
    generator.#child = await sandbox.spawn(['perl', `${sandbox.folders.tools}/generator/main.pl`], {
      env: {},
      onOutput: (bytes) => generator.#complaints.add(bytes),
      onChannel: (bytes) => generator.#receive(bytes.toString('latin1')),
    });
    void generator.#child.exited.then((exit) => {
      generator.#hasEnded = true;
      generator.#onAnswer(exit);
    });
    return generator;
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  /** Rejects with a `ServerFault`, a `NoAnswer` or a `StepError`. */
  async ask<Asked extends Verb>(verb: Asked, words: Requests[Asked], seconds: number): Promise<AnswerOf<Asked>> {
    const hex = (value: unknown): string => (Buffer.isBuffer(value) ? value : Buffer.from(`${value}`)).toString('hex');
    let clock: NodeJS.Timeout | undefined;
    const answer = await new Promise<string | Exit | null>((resolve) => {
      if (this.#hasEnded) return resolve(this.#child.exited);
      this.#onAnswer = resolve;
      clock = setTimeout(resolve, seconds * 1000, null);
      this.#child.send(`${[verb, ...Object.entries(words).map(([name, one]) => `${name}=${hex(one)}`)].join(' ')}\n`);
    }).finally(() => clearTimeout(clock));

    if (answer === null) {
      await this.kill();
      throw new NoAnswer();
    }
    if (typeof answer === 'string') return decode(verb, answer);
    if (answer.status === NOT_FOUND) throw new StepError('A service needs perl, which the image lacks. Add it.');
    throw this.sandbox.errors.exited(SUBJECT, answer, this.#complaints.tail);
  }

  /** It ends what it has started first. */
  async close(): Promise<void> {
    if (this.#hasEnded) return;
    const clock = setTimeout(() => void this.kill().catch(() => {}), QUIT_MS);
    this.#child.send('quit\n');
    await this.#child.exited.finally(() => clearTimeout(clock));
  }

  /** Only a stopped sandbox tells whether it ran out of memory. */
  async kill(): Promise<Exit> {
    await this.#child.kill();
    return this.#child.exited;
  }

  #receive(text: string): void {
    if (this.#line.length < MAX_ANSWER_LENGTH) this.#line += text;
    if (!text.endsWith('\n')) return;
    this.#onAnswer(this.#line);
    this.#line = '';
  }
}

function decode<Asked extends Verb>(verb: Asked, line: string): AnswerOf<Asked> {
  let fault: Fault;
  try {
    const json = JSON.parse(line);
    if (!json.fault) return ANSWERS[verb].parse(json) as AnswerOf<Asked>;
    fault = faultSchema.parse(json);
  } catch {
    throw new StepError(`${SUBJECT} gave an answer that makes no sense.`, line.slice(0, 200));
  }
  throw new ServerFault(fault);
}
