import type { Context } from '../context.js';
import { Loop } from '../loop.js';
import { addMachine } from '../machines/lifecycle.js';
import { noWorkerCame } from '../messages/failures.js';
import { noMachineCame } from '../messages/machines.js';
import type { Job } from '../store/index.js';
import { turnTaker } from './forecaster.js';
import { failJob, loseJob } from './job-endings.js';

const REPEAT_OFFER_MS = 2000;
const FAILURES_PER_STEP = 50;

const idsOf = (jobs: Job[]): number[] => jobs.map(({ id }) => id);

type Offer = Pick<Job, 'id' | 'runId' | 'worker'>;

/** Offers jobs to free workers, asks for machines where there are none, and takes back the jobs that went silent. */
export class Dispatcher extends Loop {
  /** When each open offer last went out. */
  #offeredAt = new Map<number, number>();

  constructor(private readonly context: Context) {
    super(() => this.#step(), 1000, context.log);
  }

  #step(): void {
    const { store, forecaster, settings, startedAt } = this.context;
    const now = Date.now();
    const { jobs, bookings, machinePlans, isQueueUp } = forecaster.renew();
    // While the server was down, workers had nobody to talk to.
    const hasListenedLongEnough = now - startedAt >= settings.lostSeconds * 1000;
    const hasLasted = (since: number | null, seconds: number): boolean =>
      hasListenedLongEnough && since !== null && now - since >= seconds * 1000;
    const queued = jobs.filter(({ state }) => state === 'queued');
    const isExcused = ({ id }: Job): boolean => {
      const plan = machinePlans.get(id);
      // Time without Redis says nothing of the workers, and counts against no job.
      return plan ? plan.kind !== 'limited' || !plan.isStuck : bookings.has(id) || !isQueueUp;
    };
    const excused = queued.filter(isExcused);
    const unserved = hasListenedLongEnough ? queued.filter((job) => !isExcused(job)) : [];
    const offers: Offer[] = [];

    store.transaction(() => {
      for (const job of jobs.filter(({ state }) => state !== 'queued')) {
        if (job.state === 'offered' && !isQueueUp) {
          store.jobs.requeue(job.id, { wasLost: false });
          forecaster.forget();
        } else if (hasLasted(job.heardAt ?? 0, settings.lostSeconds))
          loseJob(this.context, job, { kind: job.state === 'offered' ? 'unclaimed' : 'silent' });
        else if (job.state === 'offered') offers.push(job);
      }
      store.jobs.setUnservedSince(idsOf(excused.filter((job) => job.unservedSince !== null)), null);
      store.jobs.setUnservedSince(idsOf(unserved.filter((job) => job.unservedSince === null)), now);
      const overdue = unserved.filter((job) => hasLasted(job.unservedSince, settings.awaySeconds));
      const givenUp = queued.filter(({ id }) => machinePlans.get(id)?.kind === 'given-up');
      for (const job of [...overdue, ...givenUp].slice(0, FAILURES_PER_STEP)) {
        const plan = machinePlans.get(job.id);
        failJob(
          this.context,
          job,
          plan ? noMachineCame(plan, settings.awaySeconds) : noWorkerCame(settings.awaySeconds),
        );
      }

      for (const job of excused) {
        const [booking, plan] = [bookings.get(job.id), machinePlans.get(job.id)];
        if (plan?.kind === 'start') addMachine(this.context, job, plan.target);
        if (booking?.startsIn !== 0) continue;
        store.jobs.offer(job.id, booking.worker, now);
        store.workers.noteTurn({ worker: booking.worker, requester: turnTaker(job), at: now });
        this.#offeredAt.delete(job.id);
        offers.push({ ...job, worker: booking.worker });
        forecaster.forget();
      }
    });
    this.#offeredAt = new Map(offers.map((offer) => [offer.id, this.#send(offer, now)]));
  }

  /** An offer is repeated until it is claimed, so it is no loss when Redis drops one. Returns when it last went out. */
  #send({ id, runId, worker }: Offer, now: number): number {
    const last = this.#offeredAt.get(id) ?? 0;
    if (worker === null || now - last < REPEAT_OFFER_MS) return last;
    this.context.queue.offer(worker, id).catch((error: Error) => {
      this.context.log.warn({ run: runId, job: id, worker }, `An offer didn't go out: ${error.message}`);
    });
    return now;
  }
}
