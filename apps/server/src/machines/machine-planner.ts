import { serves } from '@perfbot/contracts/worker';
import type { FleetWorker } from '../jobs/fleet.js';
import type { Booking, WaitingJob } from '../jobs/schedule.js';
import type { ServerSettings } from '../settings.js';
import type { Machine, Store, Turn } from '../store/index.js';
import { type MachinePlan, planMachines } from './plan-machines.js';

const DAY_MS = 86_400_000;
/** A worker that has no booking though it is there is held up by Redis, or by this server's start. */
const SOON_SECONDS = 1;

export function hoursInLastDay(store: Store, now: number): { provider: string; hours: number }[] {
  return store.machines.hoursBetween(now - DAY_MS, now);
}

export function totalHoursInLastDay(store: Store, now: number): number {
  return hoursInLastDay(store, now).reduce((sum, { hours }) => sum + hours, 0);
}

interface Queue {
  waiting: WaitingJob[];
  bookings: Map<number, Booking>;
  workers: FleetWorker[];
  machines: (Machine & { requester: string })[];
  turns: Turn[];
}

/** Gathers what `planMachines` decides from. */
export class MachinePlanner {
  readonly #startedAt = Date.now();
  #waitingSince = new Map<number, number>();

  constructor(
    private readonly settings: ServerSettings,
    private readonly store: Store,
  ) {}

  plan({ waiting, bookings, workers, machines, turns }: Queue, now: number): Map<number, MachinePlan> {
    const { machines: settings, lostSeconds, awaySeconds } = this.settings;
    if (!settings) return new Map();
    const since = new Map(waiting.map(({ id }) => [id, this.#waitingSince.get(id) ?? now]));
    this.#waitingSince = since;
    // While the server was down, workers had nobody to talk to.
    const isNew = now - this.#startedAt < lostSeconds * 1000;
    const there = workers.filter(({ isPresent, seenAt }) => isPresent || (isNew && seenAt < this.#startedAt));
    const tagSets = there.flatMap((worker) => worker.tagSets);
    const demands = waiting.map((job) => ({
      job,
      waitedSeconds: (now - (since.get(job.id) ?? now)) / 1000,
      workerIn: bookings.get(job.id)?.startsIn ?? (serves(tagSets, job.target) ? SOON_SECONDS : null),
    }));
    const [failed, hoursUsed] = [this.store.machines.failedOfUnfinishedJobs(), totalHoursInLastDay(this.store, now)];
    return planMachines(demands, { settings, machines, failed, hoursUsed, turns, patienceSeconds: awaySeconds, now });
  }
}
