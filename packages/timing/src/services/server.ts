import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Dependency, portVariableOf, type ServiceRequest } from '@perfbot/config';
import { StepError } from '@perfbot/contracts';
import type { JobSandbox } from '@perfbot/sandbox';
import type { ComparedSide } from '../built-side.js';
import type { ServiceCores } from '../method.js';
import { type FirstAnswer, firstAnswerOf } from './answers.js';
import { bytesOf, type Endpoint, requestLineOf } from './endpoint.js';
import type { AnswerOf, Load } from './protocol.js';
import { ServiceSandbox, WrongAnswer } from './service-sandbox.js';

/** Below those that the kernel gives to outgoing connections. */
const PORTS = { least: 20_000, most: 32_000 };
const POLL_MS = { least: 4, shareOfWait: 0.05 };
/** With no `ready`, a server may say for this long that it is unavailable. */
const UNAVAILABLE = { seconds: 10, statuses: [502, 503] };

/** A service's requests are measured one after another. They are prepared for once, and wait in vain only once. */
const preparations = new WeakMap<object, WeakMap<JobSandbox, StepError | null>>();

/** One side's server, launch after launch. Its methods reject with a `StepError`. */
export class Server {
  readonly sandbox: ServiceSandbox;
  readonly #prepared: WeakMap<JobSandbox, StepError | null>;
  #hasStarted = false;

  constructor(
    readonly endpoint: Endpoint,
    readonly side: ComparedSide,
    readonly cores: ServiceCores,
  ) {
    this.sandbox = new ServiceSandbox(endpoint, side, cores);
    this.#prepared = preparations.get(endpoint.service) ?? new WeakMap();
    preparations.set(endpoint.service, this.#prepared);
  }

  async prepare(): Promise<void> {
    const earlier = this.#prepared.get(this.side.sandbox);
    if (earlier) throw earlier;
    await this.sandbox.open();
    if (earlier === null) return;
    for (const line of this.endpoint.benchmark.prepare ?? []) {
      const error = await this.sandbox.attempt('The preparation', line);
      if (error) throw this.#forGood(error);
    }
    await this.sandbox.stop();
    this.#prepared.set(this.side.sandbox, null);
  }

  /** Starts the dependencies and the server, and waits for them. `own` variables are for the server alone. */
  async start(own: Record<string, string> = {}): Promise<FirstAnswer> {
    const { service, benchmark, request } = this.endpoint;
    await this.sandbox.open();
    const ports: Record<string, string> = {};
    for (const [name, dependency] of Object.entries(service.dependencies ?? {}))
      ports[portVariableOf(name)] = String(await this.#startOne(`The dependency ${name}`, dependency, ports));
    if (benchmark.reset) await this.sandbox.run('The reset', benchmark.reset, ports);
    const port = await this.#startOne('The server', { start: service.start, port: service.port }, { ...own, ...ports });

    if (service.ready) await this.#waitFor(service.ready, port);
    const { status, encoding } = await this.#probe(
      request,
      port,
      service.ready ? 0 : UNAVAILABLE.seconds,
      ({ found }) =>
        found.fault === 'status' ? UNAVAILABLE.statuses.includes(found.status) : found.fault === 'closed',
    );
    if (!this.#hasStarted) await this.sandbox.logLastOutput(service.start);
    this.#hasStarted = true;
    return firstAnswerOf(status, await this.sandbox.body(), port, this.side.sandbox.folders, encoding);
  }

  load(load: Load): Promise<AnswerOf<'load'>> {
    const timeout = this.sandbox.seconds * 1e9;
    return this.sandbox.ask('load', { ...load, timeout }, requestLineOf(this.endpoint.request));
  }

  usage(): Promise<AnswerOf<'usage'>> {
    return this.sandbox.ask('usage', {});
  }

  async #startOne(subject: string, { start, port: fixed, ready }: Dependency, given: object): Promise<number> {
    const { sandbox } = this;
    const port = fixed ?? (await this.#freePort());
    // Whoever has it would be measured in the server's place.
    if (fixed && (await this.#listens(port)))
      throw new StepError(`Another program listens on port ${port}. Stop it, or have the server listen on $PORT.`);
    const env = { ...given, PORT: String(port) };
    await sandbox.start(subject, start, env);

    let complaint: StepError | null = null;
    for await (const _ of this.#tries(sandbox.seconds)) {
      const listens = await this.#listens(port);
      complaint = ready ? await sandbox.attempt(`${subject}'s ready`, ready, env, sandbox.seconds) : null;
      if (ready ? !complaint : listens) return port;
    }
    const message = ready
      ? `${subject} was not ready within ${sandbox.seconds} s. Raise the entry's timeout if it needs longer.`
      : `${subject} did not listen on ${fixed ? `port ${port}` : '$PORT'} within ${sandbox.seconds} s. Set port to the one that it uses, or raise the entry's timeout.`;
    const printed = this.side.sandbox.errors.excerptOf(await sandbox.lastOutput());
    throw this.#forGood(new StepError(message, `${printed}\n${complaint?.excerpt ?? ''}`.trim(), 'time'));
  }

  /** The base's are even and the head's odd, so that two which start at once can't choose the same. */
  async #freePort(): Promise<number> {
    for (;;) {
      const port = 2 * randomInt(PORTS.least / 2, PORTS.most / 2) + Number(this.side.role === 'head');
      if (!(await this.#listens(port))) return port;
    }
  }

  async #listens(port: number): Promise<boolean> {
    return (await this.sandbox.ask('knock', { port })).isListening;
  }

  async #waitFor(ready: ServiceRequest, port: number): Promise<void> {
    const { seconds } = this.sandbox;
    try {
      await this.#probe(ready, port, seconds, () => true);
    } catch (error) {
      if (!(error instanceof WrongAnswer)) throw error;
      const { fault, status } = error.found;
      const outcome = fault === 'status' ? `still gave status ${status}` : 'got no HTTP/1 answer';
      const message = `The server was not ready within ${seconds} s: ${requestLineOf(ready)} ${outcome}. Check ready, or raise the entry's timeout.`;
      throw this.#forGood(new StepError(message, error.excerpt, 'time'));
    }
  }

  /** Sends the request until it is answered rightly. */
  async #probe(
    request: ServiceRequest,
    port: number,
    seconds: number,
    mayPass: (error: WrongAnswer) => boolean,
  ): Promise<AnswerOf<'probe'>> {
    const words = { bytes: bytesOf(request, port), expected: request.status ?? 0, timeout: this.sandbox.seconds * 1e9 };
    let last: unknown;
    for await (const _ of this.#tries(Math.min(seconds, this.sandbox.seconds))) {
      try {
        return await this.sandbox.ask('probe', words, requestLineOf(request));
      } catch (error) {
        if (!(error instanceof WrongAnswer && mayPass(error))) throw error;
        last = error;
      }
    }
    throw last;
  }

  async *#tries(seconds: number): AsyncGenerator<void> {
    const startedAt = performance.now();
    for (let waitedMs = 0; waitedMs <= seconds * 1000; waitedMs = performance.now() - startedAt) {
      yield;
      await sleep(Math.max(POLL_MS.least, waitedMs * POLL_MS.shareOfWait));
    }
  }

  #forGood(error: StepError): StepError {
    if (!this.#hasStarted && error.code !== 'machine') this.#prepared.set(this.side.sandbox, error);
    return error;
  }
}
