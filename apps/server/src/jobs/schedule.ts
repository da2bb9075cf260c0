import { serves } from '@perfbot/contracts/worker';
import type { Turn } from '../store/index.js';

export interface WaitingJob {
  id: number;
  target: string[];
  requester: string;
  isBackground: boolean;
  /** It waits for all other background work too. */
  isBackfill?: boolean;
  /** A machine is booting for it, so it gets only a worker that nothing else can use. */
  hasMachine?: boolean;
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

/** So many starts are played exactly, beyond those of free workers. Later ones only need an estimate. */
const EXACT_STARTS = 200;

interface Machine extends AvailableWorker {
  lines: Line[];
  booked: number;
}

/** One person's jobs for one target, newest first. */
interface Line {
  jobs: WaitingJob[];
  machines: Machine[];
}

/**
 * Plays the queue forward, which both decides what starts now and tells everyone else their place and their wait.
 *
 * Each worker serves people in turn: it takes the oldest job of whoever it has served least lately. Background work
 * gets a worker only when no person's job can use it. A job that no worker serves gets no booking.
 */
export function schedule(jobs: WaitingJob[], available: AvailableWorker[], turns: Turn[]): Map<number, Booking> {
  const machines = available.map((worker): Machine => ({ ...worker, lines: [], booked: 0 }));
  const lines = formLines(jobs, machines);
  const history = new TurnHistory();
  for (const turn of turns.toSorted((a, b) => a.at - b.at)) history.note(turn.worker, turn.requester);

  const bookings = new Map<number, Booking>();
  const book = (job: WaitingJob, line: Line, machine: Machine): void => {
    const ahead = line.machines.reduce((sum, { booked }) => sum + booked, 0);
    bookings.set(job.id, { worker: machine.name, place: ahead + 1, startsIn: machine.freeIn });
    machine.booked += 1;
    machine.freeIn += Math.max(1, job.expectedSeconds);
  };

  const active = new Set(machines);
  while (bookings.size < machines.length + EXACT_STARTS) {
    // A worker that suits few of the lines picks first, which leaves the others to the jobs that need them.
    const machine = least(active, ({ freeIn, isSuspect, lines }) => [freeIn, Number(isSuspect), lines.length]);
    if (!machine) return bookings;
    const heads = machine.lines.flatMap((line) => line.jobs.slice(-1).map((job) => ({ line, job })));
    const next = least(heads, ({ job }) => [rankOf(job), ...history.of(machine.name, job.requester), job.id]);
    if (!next) {
      active.delete(machine);
      continue;
    }
    next.line.jobs.pop();
    book(next.job, next.line, machine);
    history.note(machine.name, next.job.requester);
  }

  // The rest go in rounds, with one job of each line in a round.
  const rest = lines
    .filter((line) => line.machines.length > 0)
    .flatMap((line) =>
      line.jobs.map((job, index) => ({
        job,
        line,
        round: line.jobs.length - index,
        turn: history.last(job.requester),
      })),
    )
    .sort((a, b) => rankOf(a.job) - rankOf(b.job) || a.round - b.round || a.turn - b.turn || a.job.id - b.job.id);
  for (const { job, line } of rest) {
    const soonest = line.machines.reduce((best, machine) => (machine.freeIn < best.freeIn ? machine : best));
    book(job, line, soonest);
  }
  return bookings;
}

export function rankOf({ isBackground, isBackfill, hasMachine }: WaitingJob): number {
  return hasMachine ? 3 : Number(isBackground) + Number(isBackfill ?? false);
}

function formLines(jobs: WaitingJob[], machines: Machine[]): Line[] {
  const lines = new Map<string, Line>();
  const serving = new Map<string, Machine[]>();
  for (const job of jobs.toSorted((a, b) => b.id - a.id)) {
    const target = job.target.join(' ');
    const key = `${job.requester} ${rankOf(job)} ${target}`;
    let line = lines.get(key);
    if (!line) {
      const able = serving.get(target) ?? machines.filter(({ tagSets }) => serves(tagSets, job.target));
      serving.set(target, able);
      line = { jobs: [], machines: able };
      lines.set(key, line);
      for (const machine of able) machine.lines.push(line);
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
    return [this.#people.get(requester)?.byWorker.get(worker) ?? 0, this.last(requester)];
  }

  last(requester: string): number {
    return this.#people.get(requester)?.last ?? 0;
  }
}

/** The first item with the lowest rank. Ranks are compared number by number. */
export function least<T>(items: Iterable<T>, rank: (item: T) => number[]): T | null {
  let best: { item: T; rank: number[] } | null = null;
  for (const item of items) {
    const own = rank(item);
    if (!best || isLower(own, best.rank)) best = { item, rank: own };
  }
  return best?.item ?? null;
}

function isLower(a: number[], b: number[]): boolean {
  const index = a.findIndex((value, at) => value !== b[at]);
  return (a[index] ?? 0) < (b[index] ?? 0);
}
