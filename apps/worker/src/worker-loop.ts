import { setTimeout as sleep } from 'node:timers/promises';
import { type Assignment, type Progress, type Registration, WORKER_STATUS } from '@perfbot/contracts/worker';
import type { Logger } from 'pino';
import { runJob, type WorkerResources } from './run-job.js';
import { hasStatus, retry } from './server-client.js';

const HEARTBEAT_RETRY_MS = 1000;

interface HeldJob {
  assignment: Assignment;
  progress: Progress | null;
  stop: AbortController;
}

/** Takes the jobs that the worker is offered, one at a time, and sends its heartbeats. */
export class WorkerLoop {
  readonly #ended = new AbortController();
  readonly #offers = new Set<number>();
  #work: Promise<void> = Promise.resolve();
  #job: HeldJob | null = null;
  #beatNow = new AbortController();
  /** Why the machine can run no job just now. */
  #problem: string | null = null;
  #isCheckingHealth = false;
  #isDraining = false;

  constructor(
    private readonly resources: WorkerResources,
    private readonly registration: Registration,
    private readonly log: Logger,
  ) {}

  register(): Promise<void> {
    return this.resources.server.register(this.registration, this.#ended.signal);
  }

  /** Resolves when the job is over, or has proved not to be this worker's. */
  offer(jobId: number): Promise<void> {
    if (this.#offers.has(jobId)) return this.#work;
    this.#offers.add(jobId);
    this.#work = this.#work.then(() => this.#take(jobId));
    return this.#work;
  }

  /** Resolves once `end` has been called, and rejects when the server will have no more of this worker. */
  async sendHeartbeats(): Promise<void> {
    let isUnreachable = false;
    while (!this.#ended.signal.aborted) {
      this.#beatNow = new AbortController();
      let pauseMs = HEARTBEAT_RETRY_MS;
      try {
        pauseMs = await this.#beat();
        isUnreachable = false;
      } catch (error) {
        if (hasStatus(error, WORKER_STATUS.replaced) || hasStatus(error, WORKER_STATUS.wrongToken)) throw error;
        if (!isUnreachable && !this.#ended.signal.aborted) this.log.warn((error as Error).message);
        isUnreachable = true;
      }
      await sleep(pauseMs, undefined, { signal: this.#beatNow.signal }).catch(() => {});
    }
  }

  /** Ends the loop once the job under way is handed in. */
  drain(): void {
    this.#isDraining = true;
    void this.#work.then(() => this.end());
  }

  /** Stops the job under way, and resolves when nothing of it is left. */
  end(): Promise<void> {
    this.#ended.abort();
    this.#job?.stop.abort();
    this.#beatNow.abort();
    return this.#work;
  }

  async #beat(): Promise<number> {
    const held = this.#job;
    const job = held && { jobId: held.assignment.jobId, attempt: held.assignment.attempt, progress: held.progress };
    if (!held && !this.#isCheckingHealth) {
      this.#isCheckingHealth = true;
      this.#work = this.#work.then(() => this.#checkHealth());
    }
    const isListening = this.#problem === null && !this.#isDraining;
    try {
      const answer = await this.resources.server.heartbeat({ isListening, job }, this.#ended.signal);
      if (answer.stop) held?.stop.abort();
      return answer.nextInMs;
    } catch (error) {
      if (!hasStatus(error, WORKER_STATUS.unregistered)) throw error;
      held?.stop.abort();
      await this.register();
      return HEARTBEAT_RETRY_MS;
    }
  }

  /** A worker with no engine or no room would only use up the tries of jobs that others can run. */
  async #checkHealth(): Promise<void> {
    const problem = this.#ended.signal.aborted ? this.#problem : await this.resources.pipeline.recover();
    const hasChanged = (problem === null) !== (this.#problem === null);
    [this.#problem, this.#isCheckingHealth] = [problem, false];
    if (!hasChanged) return;
    if (problem) this.log.error(`The worker takes no jobs for now. ${problem}`);
    else this.log.info('The worker takes jobs again');
    this.#beatNow.abort();
  }

  async #take(jobId: number): Promise<void> {
    const { signal } = this.#ended;
    if (this.#isDraining || this.#problem !== null) return void this.#offers.delete(jobId);
    const assignment = await retry(() => this.resources.server.claim(jobId, signal), signal).catch((err: unknown) => {
      // A stale offer is nothing to remark on.
      if (!signal.aborted && !hasStatus(err, WORKER_STATUS.notHeld)) this.log.error({ err }, "Can't claim a job");
      return null;
    });
    this.#offers.delete(jobId);
    if (!assignment || signal.aborted) return;

    const job: HeldJob = { assignment, progress: null, stop: new AbortController() };
    if (this.registration.isEphemeral) this.drain();
    this.#setJob(job);
    await this.#run(job);
    await this.#checkHealth();
    this.#setJob(null);
  }

  async #run(job: HeldJob): Promise<void> {
    const { assignment } = job;
    const { signal } = job.stop;
    const log = this.log.child({ run: assignment.runId, job: assignment.jobId, attempt: assignment.attempt });
    log.info('Starting a job');
    try {
      await runJob(this.resources, assignment, signal, (progress) => {
        job.progress = progress;
      });
      log.info('Finished a job');
    } catch (err) {
      if (signal.aborted || hasStatus(err, WORKER_STATUS.notHeld)) return log.info('Stopped a job');
      log.error({ err }, 'A job failed through a fault of this worker');
      const ending = { kind: 'fault', reason: err instanceof Error ? err.message : String(err) } as const;
      // Should this fail too, the server takes the job back when no heartbeat names it.
      await this.resources.server.end(assignment, ending, signal).catch(() => {});
    }
  }

  /** The server hears of it at once. */
  #setJob(job: HeldJob | null): void {
    this.#job = job;
    this.#beatNow.abort();
  }
}
