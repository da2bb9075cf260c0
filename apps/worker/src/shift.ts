import { setTimeout as sleep } from 'node:timers/promises';
import { type Assignment, type Progress, type Registration, WORKER_STATUS } from '@perfbot/contracts/worker';
import type { Logger } from 'pino';
import { carryOut, type Equipment } from './carry-out.js';
import { persist } from './persist.js';
import { ServerError } from './server-client.js';

const HEARTBEAT_RETRY_MS = 1000;

interface HeldJob {
  assignment: Assignment;
  progress: Progress | null;
  stop: AbortController;
}

/** A worker's time with the server: it takes the jobs that it is offered, one at a time, and keeps in touch. */
export class Shift {
  readonly #over = new AbortController();
  readonly #offers = new Set<number>();
  #work: Promise<void> = Promise.resolve();
  #job: HeldJob | null = null;
  #news = new AbortController();
  /** Why the machine can run no job just now. */
  #trouble: string | null = null;
  #isLookingOver = false;
  #isDraining = false;

  constructor(
    private readonly equipment: Equipment,
    private readonly registration: Registration,
    private readonly log: Logger,
  ) {}

  register(): Promise<void> {
    return this.equipment.server.register(this.registration, this.#over.signal);
  }

  offer(jobId: number): void {
    if (this.#offers.has(jobId)) return;
    this.#offers.add(jobId);
    this.#work = this.#work.then(() => this.#take(jobId));
  }

  /** Resolves once `end` has been called, and rejects when the server will have no more of this worker. */
  async keepInTouch(): Promise<void> {
    let isOutOfTouch = false;
    while (!this.#over.signal.aborted) {
      this.#news = new AbortController();
      let pauseMs = HEARTBEAT_RETRY_MS;
      try {
        pauseMs = await this.#beat();
        isOutOfTouch = false;
      } catch (error) {
        if (hasStatus(error, WORKER_STATUS.replaced) || hasStatus(error, WORKER_STATUS.wrongToken)) throw error;
        if (!isOutOfTouch && !this.#over.signal.aborted) this.log.warn((error as Error).message);
        isOutOfTouch = true;
      }
      await sleep(pauseMs, undefined, { signal: this.#news.signal }).catch(() => {});
    }
  }

  /** Ends the shift once the job under way is handed in. */
  drain(): void {
    this.#isDraining = true;
    void this.#work.then(() => this.end());
  }

  /** Stops the job under way, and resolves when nothing of it is left. */
  end(): Promise<void> {
    this.#over.abort();
    this.#job?.stop.abort();
    this.#news.abort();
    return this.#work;
  }

  async #beat(): Promise<number> {
    const held = this.#job;
    const job = held && { jobId: held.assignment.jobId, attempt: held.assignment.attempt, progress: held.progress };
    if (!held && !this.#isLookingOver) {
      this.#isLookingOver = true;
      this.#work = this.#work.then(() => this.#lookOver());
    }
    const isListening = this.#trouble === null && !this.#isDraining;
    try {
      const answer = await this.equipment.server.heartbeat({ isListening, job }, this.#over.signal);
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
  async #lookOver(): Promise<void> {
    const trouble = this.#over.signal.aborted ? this.#trouble : await this.equipment.pipeline.recover();
    const hasChanged = (trouble === null) !== (this.#trouble === null);
    [this.#trouble, this.#isLookingOver] = [trouble, false];
    if (!hasChanged) return;
    if (trouble) this.log.error(`The worker takes no jobs for now. ${trouble}`);
    else this.log.info('The worker takes jobs again');
    this.#news.abort();
  }

  async #take(jobId: number): Promise<void> {
    const { signal } = this.#over;
    if (this.#isDraining || this.#trouble !== null) return void this.#offers.delete(jobId);
    const assignment = await persist(() => this.equipment.server.claim(jobId, signal), signal).catch((err: unknown) => {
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
    await this.#lookOver();
    this.#setJob(null);
  }

  async #run(job: HeldJob): Promise<void> {
    const { assignment } = job;
    const { signal } = job.stop;
    const log = this.log.child({ run: assignment.runId, job: assignment.jobId, attempt: assignment.attempt });
    log.info('Starting a job');
    try {
      await carryOut(this.equipment, assignment, signal, (progress) => {
        job.progress = progress;
      });
      log.info('Finished a job');
    } catch (err) {
      if (signal.aborted || hasStatus(err, WORKER_STATUS.notHeld)) return log.info('Stopped a job');
      log.error({ err }, 'A job failed through a fault of this worker');
      const ending = { kind: 'fault', reason: err instanceof Error ? err.message : String(err) } as const;
      // Should this fail too, the server takes the job back when no heartbeat names it.
      await this.equipment.server.end(assignment, ending, signal).catch(() => {});
    }
  }

  /** The server hears of it at once. */
  #setJob(job: HeldJob | null): void {
    this.#job = job;
    this.#news.abort();
  }
}

function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ServerError && error.status === status;
}
