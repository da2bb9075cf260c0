import { forgeNumberOf } from '@perfbot/forge';
import type { JobQueue } from '@perfbot/queue';
import { MachinePlanner } from '../machines/machine-planner.js';
import { isBooting, type MachinePlan } from '../machines/plan-machines.js';
import type { ServerSettings } from '../settings.js';
import type { Job, Store } from '../store/index.js';
import { type Fleet, WORKER_MEMORY_MS } from './fleet.js';
import { type Booking, schedule } from './schedule.js';
import { Countdown } from './time-left.js';

const DAY_MS = 86_400_000;
const SUSPICION_MS = 10 * 60_000;
const FRESH_MS = 1000;
/** The forecast of a longer queue is kept for this many times as long as it took to make, whatever happens. */
const [SHORT_QUEUE, LIFE_PER_COST] = [200, 10];
/** Until a job has finished, there is nothing better to go by. */
const FIRST_GUESS_SECONDS = 120;
/** What a cloud's machine takes to boot and to install its programs, roughly. */
const BOOT_SECONDS = 120;
/** What the queue reckons with for a job that has outrun its estimate, and for a worker that is clearing up. */
const SOON_SECONDS = 10;

export interface Forecast {
  fleet: Fleet;
  isQueueUp: boolean;
  /** Every unfinished job. */
  jobs: Job[];
  /** By job id. A queued job has none while its workers are away, or the queue is down. */
  bookings: Map<number, Booking>;
  /** By job id, for a queued job that depends on a machine of its own. */
  machinePlans: Map<number, MachinePlan>;
  /** By job id, until its result. */
  secondsLeft: Map<number, number>;
  /** The ids of jobs that have outrun their estimate, and of those that wait for one, or for a late machine. Their `secondsLeft` is a guess. */
  overdue: Set<number>;
}

/** The state of the queue and what will come of it, as the dispatcher and the comments both see it. */
export class Forecaster {
  #last: { forecast: Forecast; waiting: Set<number>; madeAt: number; costMs: number; isOutdated: boolean } | null =
    null;
  readonly #countdown = new Countdown();
  readonly #planner: MachinePlanner;

  constructor(
    private readonly settings: ServerSettings,
    private readonly store: Store,
    private readonly queue: JobQueue,
  ) {
    this.#planner = new MachinePlanner(settings, store);
  }

  fleet(): Fleet {
    const now = Date.now();
    const workers = this.store.workers.seenSince(now - WORKER_MEMORY_MS).map((worker) => ({
      ...worker,
      isPresent: worker.isListening && now - worker.seenAt < this.settings.lostSeconds * 1000,
    }));
    const former = this.store.workers.formerTagSets(now - WORKER_MEMORY_MS);
    const onDemand = this.settings.machines?.targets.map(({ target }) => target.tags) ?? [];
    return { workers, former, declared: this.settings.declaredTargets, onDemand };
  }

  /** Of a long queue, it may be a few seconds old. It does know those of `jobs` that wait. */
  current(jobs: Job[] = []): Forecast {
    const last = this.#last;
    if (!last || jobs.some(({ id, state }) => state === 'queued' && !last.waiting.has(id))) return this.renew();
    const lifeMs = Math.max(last.isOutdated ? 0 : FRESH_MS, LIFE_PER_COST * last.costMs);
    return performance.now() - last.madeAt < lifeMs ? last.forecast : this.renew();
  }

  renew(): Forecast {
    const start = performance.now();
    const forecast = this.#make(Date.now());
    const waiting = new Set(forecast.jobs.filter(({ state }) => state === 'queued').map(({ id }) => id));
    const madeAt = performance.now();
    this.#last = {
      forecast,
      waiting,
      madeAt,
      costMs: waiting.size > SHORT_QUEUE ? madeAt - start : 0,
      isOutdated: false,
    };
    return forecast;
  }

  forget(): void {
    if (this.#last) this.#last.isOutdated = true;
  }

  #make(now: number): Forecast {
    const fleet = this.fleet();
    const jobs = this.store.jobs.unfinished();
    const isQueueUp = this.queue.isUp;
    if (jobs.length === 0)
      return {
        fleet,
        isQueueUp,
        jobs,
        bookings: new Map(),
        machinePlans: new Map(),
        secondsLeft: new Map(),
        overdue: new Set(),
      };

    const expected = this.#expectedSeconds();
    const started = jobs.filter((job) => job.state !== 'queued');
    const left = this.#countdown.read(started, expected, now);
    const secondsLeft = new Map(
      [...left].map(([id, { seconds }]) => [id, seconds > 0 ? Math.max(1, seconds) : SOON_SECONDS]),
    );
    const late = started.filter((job) => left.get(job.id)?.isOverdue);
    const [overdue, heldUp] = [new Set(late.map(({ id }) => id)), new Set(late.map(({ worker }) => worker))];
    const busyFor = new Map(started.map((job) => [job.worker, secondsLeft.get(job.id)]));
    const workers = fleet.workers
      .filter((worker) => isQueueUp && worker.isPresent)
      .map((worker) => ({
        ...worker,
        freeIn: busyFor.get(worker.name) ?? (worker.isBusy ? SOON_SECONDS : 0),
        isSuspect: now - worker.lostJobAt < SUSPICION_MS,
      }));

    const machines = this.store.machines
      .unremoved()
      .map((machine) => ({ ...machine, requester: turnTaker(this.store.jobs.get(machine.jobId)) }));
    const withMachine = new Set(machines.filter(isBooting).map(({ jobId }) => jobId));
    const waiting = jobs
      .filter((job) => job.state === 'queued')
      .map((job) => ({
        id: job.id,
        target: job.target,
        isBackground: job.isBackground,
        requester: turnTaker(job),
        isBackfill: job.origin === 'backfill',
        hasMachine: withMachine.has(job.id),
        expectedSeconds: expected(job),
      }));
    const turns = this.store.workers.turnsSince(now - DAY_MS);
    const bookings = schedule(waiting, workers, turns);
    const machinePlans = this.#planner.plan({ waiting, bookings, workers: fleet.workers, machines, turns }, now);
    for (const job of waiting) {
      const booking = bookings.get(job.id);
      const bootsIn = secondsToBoot(machinePlans.get(job.id), now);
      const startsIn = bootsIn === null ? booking?.startsIn : Math.max(SOON_SECONDS, bootsIn);
      if (startsIn !== undefined) secondsLeft.set(job.id, startsIn + job.expectedSeconds);
      if (bootsIn === null ? booking && heldUp.has(booking.worker) : bootsIn < 0) overdue.add(job.id);
    }
    return { fleet, isQueueUp, jobs, bookings, machinePlans, secondsLeft, overdue };
  }

  /** The median of the latest jobs of the same suite, or else of the repository, or else of everyone. */
  #expectedSeconds(): (job: Job) => number {
    const recent = this.store.jobs.recentDurations(500);
    const overall = median(recent) ?? FIRST_GUESS_SECONDS;
    const known = new Map<string, number>();
    return ({ repositoryId, suite }) => {
      const key = `${repositoryId} ${suite ?? ''}`;
      let seconds = known.get(key);
      if (seconds === undefined) {
        const ofRepository = recent.filter((job) => job.repositoryId === repositoryId);
        const ofSuite = ofRepository.filter((job) => job.suite === suite);
        seconds = median((ofSuite.length > 0 ? ofSuite : ofRepository).slice(0, 9)) ?? overall;
        known.set(key, seconds);
      }
      return seconds;
    };
  }
}

/** The first `count` to start, and as many of those that are the reader's own. Running jobs come first. */
export function frontOfQueue(
  { jobs, bookings, machinePlans }: Forecast,
  count: number,
  isOwn: (job: Job) => boolean,
): Job[] {
  const startOf = (job: Job): number =>
    job.state !== 'queued'
      ? -1
      : machinePlans.get(job.id)?.kind === 'booting'
        ? 0
        : (bookings.get(job.id)?.startsIn ?? Number.MAX_VALUE);
  const inOrder = jobs.toSorted((a, b) => startOf(a) - startOf(b));
  return [...new Set([...inOrder.slice(0, count), ...inOrder.filter(isOwn).slice(0, count)])];
}

/** Whose turn a job takes. Repositories share the background among them as people share the rest. */
export function turnTaker({ requester, repositoryId }: Job): string {
  // A login on another forge is another person.
  return requester === null ? `#${repositoryId}` : `${forgeNumberOf(repositoryId)} ${requester}`;
}

/** Null unless a machine is coming for the job. Less than nothing where that is late. */
function secondsToBoot(plan: MachinePlan | undefined, now: number): number | null {
  if (plan?.kind === 'start') return BOOT_SECONDS;
  return plan?.kind === 'booting' ? BOOT_SECONDS - (now - plan.machine.createdAt) / 1000 : null;
}

function median(jobs: { seconds: number }[]): number | undefined {
  return jobs.map((job) => job.seconds).sort((a, b) => a - b)[Math.floor(jobs.length / 2)];
}
