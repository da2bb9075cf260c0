import { serves } from '@perfbot/queue';
import type { Turn } from '@perfbot/store';

export interface WaitingJob {
  id: number;
  target: string[];
  requester: string;
  isBackground: boolean;
  /** It waits for all other background work too. */
  isBackfill?: boolean;
  expectedSeconds: number;
}

export interface AvailableWorker {
  name: string;
  tagSets: string[][];
  /** Seconds. 0 only for a worker that is free now. */
  freeIn: number;
  /** It has lost a job lately, so others get the first pick. */
  isSuspect: boolean;
}

export interface Booking {
  worker: string;
  /** 1 for the next job to start on any worker that serves its target. */
  place: number;
  /** Seconds. 0 means that it can be offered now. */
  startsIn: number;
}

/** One person's jobs for one target, newest first. */
interface Line {
  jobs: WaitingJob[];
  workers: Set<string>;
}

/**
 * Plays the queue forward, which both decides what starts now and tells everyone else their place and their wait.
 *
 * Each worker serves people in turn: it takes the oldest job of whoever it has served least lately. Background work
 * gets a worker only when no person's job can use it. A job that no worker serves gets no booking.
 */
export function schedule(jobs: WaitingJob[], available: AvailableWorker[], turns: Turn[]): Map<number, Booking> {
  const lines = formLines(jobs, available);
  const history = new TurnHistory();
  for (const turn of turns.toSorted((a, b) => a.at - b.at)) history.note(turn.worker, turn.requester);

  // A worker that suits few of the lines picks first, which leaves the others to the jobs that need them.
  const workers = available.map((worker) => ({
    ...worker,
    lines: lines.filter((line) => line.workers.has(worker.name)),
    booked: 0,
  }));
  const bookings = new Map<number, Booking>();
  const active = new Set(workers);
  for (;;) {
    const worker = least(active, ({ freeIn, isSuspect, lines }) => [freeIn, Number(isSuspect), lines.length]);
    if (!worker) return bookings;
    const heads = worker.lines.flatMap((line) => line.jobs.slice(-1).map((job) => ({ line, job })));
    const next = least(heads, ({ job }) => [
      Number(job.isBackground) + Number(job.isBackfill ?? false),
      ...history.of(worker.name, job.requester),
      job.id,
    ]);
    if (!next) {
      active.delete(worker);
      continue;
    }
    const { line, job } = next;
    line.jobs.pop();
    const ahead = workers.reduce((sum, other) => sum + (line.workers.has(other.name) ? other.booked : 0), 0);
    bookings.set(job.id, { worker: worker.name, place: ahead + 1, startsIn: worker.freeIn });
    history.note(worker.name, job.requester);
    worker.booked += 1;
    worker.freeIn += Math.max(1, job.expectedSeconds);
  }
}

function formLines(jobs: WaitingJob[], workers: AvailableWorker[]): Line[] {
  const lines = new Map<string, Line>();
  for (const job of jobs.toSorted((a, b) => b.id - a.id)) {
    const key = [job.requester, job.isBackground, job.isBackfill, ...job.target].join(' ');
    let line = lines.get(key);
    if (!line) {
      const able = workers.filter((worker) => serves(worker.tagSets, job.target));
      line = { jobs: [], workers: new Set(able.map((worker) => worker.name)) };
      lines.set(key, line);
    }
    line.jobs.push(job);
  }
  return [...lines.values()];
}

class TurnHistory {
  readonly #people = new Map<string, { last: number; byWorker: Map<string, number> }>();
  #count = 0;

  note(worker: string, requester: string): void {
    const byWorker = this.#people.get(requester)?.byWorker ?? new Map<string, number>();
    this.#count += 1;
    this.#people.set(requester, { last: this.#count, byWorker: byWorker.set(worker, this.#count) });
  }

  /** The person's last turn on this worker, and on any. Lower is longer ago. */
  of(worker: string, requester: string): [number, number] {
    const person = this.#people.get(requester);
    return [person?.byWorker.get(worker) ?? 0, person?.last ?? 0];
  }
}

/** The first item with the lowest rank. Ranks are compared number by number. */
function least<T>(items: Iterable<T>, rankOf: (item: T) => number[]): T | null {
  let best: { item: T; rank: number[] } | null = null;
  for (const item of items) {
    const rank = rankOf(item);
    if (!best || isLower(rank, best.rank)) best = { item, rank };
  }
  return best?.item ?? null;
}

function isLower(a: number[], b: number[]): boolean {
  const index = a.findIndex((value, at) => value !== b[at]);
  return (a[index] ?? 0) < (b[index] ?? 0);
}
