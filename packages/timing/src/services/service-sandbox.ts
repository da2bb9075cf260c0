import { StepError } from '@perfbot/contracts';
import { decodeText } from '@perfbot/formats';
import { Output } from '@perfbot/sandbox';
import type { BuiltSide } from '../built-side.js';
import type { ServiceCores } from '../method.js';
import type { Endpoint } from './endpoint.js';
import { Generator, NoAnswer, ServerFault } from './generator.js';
import { type AnswerOf, BODY_FILE, type Fault, type Requests, type Verb } from './protocol.js';

const KILLED = 137;
const TAIL_BYTES = 64 * 1024;
const LOGGED_BYTES = 16 * 1024;
const SHOWN_OF_BODY = 1000;
const MAX_BODY_BYTES = 32 * 1024 ** 2;
const COMMAND_OUTPUT = 'perfbot-output';

const outputOf = (place: number): string => `perfbot-server-${place}`;

/** A request that got no right answer from a server that is still running. */
export class WrongAnswer extends StepError {
  constructor(
    readonly found: Fault,
    ...rest: ConstructorParameters<typeof StepError>
  ) {
    super(...rest);
  }
}

/** A side's sandbox as a service uses it, through the generator in there. Its methods reject with a `StepError`. */
export class ServiceSandbox {
  /** The limit for a start, and for one request. */
  readonly seconds: number;
  /** Whether the other side can't meet its ports. It is known once `open` has resolved. */
  hasOwnNetwork = false;
  #generator: Generator | null = null;
  /** What the running commands are called, in the order of their starts. */
  #subjects: string[] = [];

  constructor(
    private readonly endpoint: Endpoint,
    private readonly side: BuiltSide,
    private readonly cores: ServiceCores,
  ) {
    this.seconds = endpoint.benchmark.timeout ?? side.sandbox.rules.limits.callSeconds;
  }

  async open(): Promise<void> {
    if (this.#generator && !this.#generator.hasEnded) return;
    const { sandbox } = this.side;
    const { isContainer } = sandbox.rules;
    const { service } = this.endpoint;
    this.#generator = await Generator.start(sandbox);
    const { hasOwnNetwork } = await this.ask('setUp', {
      folder: sandbox.folders.scratch,
      serverCores: this.cores.server.join(),
      generatorCores: this.cores.generator.join(),
      wantsOwnNetwork: Number(!isContainer && !service.exclusive && this.hasFixedPort),
    });
    this.hasOwnNetwork = isContainer || hasOwnNetwork;
  }

  get hasFixedPort(): boolean {
    const { service } = this.endpoint;
    return [service, ...Object.values(service.dependencies ?? {})].some(({ port }) => port);
  }

  /** `subject` is what was being done, such as the request, and goes into the sentence that explains a failure. */
  async ask<Asked extends Verb>(
    verb: Asked,
    words: Requests[Asked],
    subject = 'The load generator',
    limit = this.side.sandbox.rules.limits.buildSeconds,
  ): Promise<AnswerOf<Asked>> {
    const { errors, rules } = this.side.sandbox;
    const seconds = rules.deadline.secondsWithin(limit);
    if (!this.#generator) throw new Error('The sandbox has not been opened.');
    try {
      return await this.#generator.ask(verb, words, seconds);
    } catch (error) {
      if (error instanceof ServerFault) throw await this.#explain(error.found, subject);
      if (!(error instanceof NoAnswer)) throw error;
      throw errors.timedOut(subject, seconds, await (verb === 'run' ? this.#tail(COMMAND_OUTPUT) : this.lastOutput()));
    }
  }

  /** Resolves with the error of a command that exits with one. */
  async attempt(subject: string, line: string, env = {}, seconds?: number): Promise<StepError | null> {
    const { status } = await this.ask('run', this.#command(line, env, COMMAND_OUTPUT), subject, seconds);
    return status === 0 ? null : this.#exited(subject, status, COMMAND_OUTPUT);
  }

  async run(subject: string, line: string, env = {}): Promise<void> {
    const error = await this.attempt(subject, line, env);
    if (error) throw error;
  }

  async start(subject: string, line: string, env: Record<string, string>): Promise<void> {
    await this.ask('start', this.#command(line, env, outputOf(this.#subjects.push(subject) - 1)));
  }

  /** Ends all that the commands have left running. */
  async stop(): Promise<void> {
    this.#subjects = [];
    if (this.#generator && !this.#generator.hasEnded) await this.ask('stop', {});
  }

  async close(): Promise<void> {
    await this.#generator?.close();
  }

  async body(): Promise<Buffer> {
    return (await this.side.sandbox.scratch.read(BODY_FILE, MAX_BODY_BYTES, 'The answer')) ?? Buffer.alloc(0);
  }

  /** Of the command that was started last. */
  lastOutput(): Promise<string> {
    return this.#tail(outputOf(this.#subjects.length - 1));
  }

  async logLastOutput(line: string): Promise<void> {
    const output = new Output(this.side.sandbox.log, LOGGED_BYTES);
    output.add(Buffer.from(`$ ${line.trimEnd()}\n${await this.lastOutput()}`));
    output.flush();
  }

  #command(line: string, env: Record<string, string>, output: string): Requests['run'] {
    const variables = Object.entries({ ...this.side.variables(this.endpoint.benchmark.env), ...env });
    return { line, variables: variables.map((one) => one.join('=')).join('\0'), output };
  }

  async #explain(found: Fault, request: string): Promise<StepError> {
    const { fault, status, place } = found;
    if (fault === 'ended') return this.#exited(this.#subjects[place] ?? 'The server', status, outputOf(place));
    const printed = this.side.sandbox.errors.excerptOf(await this.lastOutput());
    const body = fault === 'status' ? decodeText((await this.body()).subarray(0, SHOWN_OF_BODY)).trim() : '';
    const { connections } = this.endpoint;
    const orFewer =
      connections > 1 ? `, or lower concurrency if it can't serve ${connections} connections at once` : '';
    const message = {
      status: `The server answered ${request} with status ${status}. If that is right, give the request status: ${status}.`,
      refused: `The server stopped listening before ${request}.`,
      closed: `The server closed the connection before it had answered ${request}.`,
      garbled: `The server's answer to ${request} is not plain HTTP/1. TLS and HTTP/2 can't be measured.`,
      silent: `The server did not answer ${request} within ${this.seconds} s. Raise the entry's timeout if it needs longer${orFewer}.`,
    }[fault];
    return new WrongAnswer(found, message, `${body}\n${printed}`.trim(), fault === 'silent' ? 'time' : 'error');
  }

  async #exited(subject: string, status: number, file: string): Promise<StepError> {
    const tail = await this.#tail(file);
    const outOfMemory = status === KILLED && Boolean((await this.#generator?.kill())?.outOfMemory);
    return this.side.sandbox.errors.exited(subject, { status, outOfMemory }, tail);
  }

  async #tail(file: string): Promise<string> {
    const { scratch, folders } = this.side.sandbox;
    const output = new Output(() => {}, 0);
    output.add(await scratch.tail(file, TAIL_BYTES));
    return output.tail.replaceAll(`${folders.work}/`, '');
  }
}
