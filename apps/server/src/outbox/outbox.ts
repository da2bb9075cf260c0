import { ForgeError } from '@perfbot/forge';
import { retryTime } from '../backoff.js';
import type { Context } from '../context.js';
import { hasCheck } from '../jobs/conclusion.js';
import { Loop } from '../loop.js';
import { trackingFailed } from '../messages/tracking.js';
import type { Message } from '../store/index.js';
import { sendCheck } from './send-check.js';
import { sendMessage } from './send-message.js';
import { WriteBudget } from './write-budget.js';

const DAY_MS = 86_400_000;
const OWED_FRESH_MS = 1000;

interface Writer {
  budget: WriteBudget;
  /** The end of a rate limit that the forge has imposed. */
  pausedUntil: number;
  work: Promise<void> | null;
}

/** Brings the forges in line with the stored messages, with one writer for each account. */
export class Outbox extends Loop {
  readonly #writers = new Map<number, Writer>();
  #owed = { writes: new Map<number, number>(), at: 0 };

  constructor(private readonly context: Context) {
    super(() => this.#step(), 500, context.log);
  }

  override async stop(): Promise<void> {
    await super.stop();
    await Promise.all([...this.#writers.values()].map((writer) => writer.work));
  }

  #step(): void {
    const { store, settings, log } = this.context;
    for (const id of store.messages.accountsDue(Date.now())) {
      const writer = this.#writers.get(id) ?? {
        budget: new WriteBudget(settings.writesPerMinute, settings.writesPerHour),
        pausedUntil: 0,
        work: null,
      };
      this.#writers.set(id, writer);
      writer.work ??= this.#drain(id, writer)
        .catch((err: unknown) => log.error({ err }, "A message's fate wasn't stored"))
        .finally(() => {
          writer.work = null;
        });
    }
  }

  async #drain(accountId: number, writer: Writer): Promise<void> {
    const { budget } = writer;
    while (this.isRunning) {
      const now = Date.now();
      const allowance = now < writer.pausedUntil ? null : budget.allowance(now, this.#owedBy(accountId, now));
      if (!allowance) return;
      const message = this.context.store.messages.next(accountId, now, allowance);
      if (!message) return;
      const spend = (): void => {
        budget.spend(Date.now(), message.content.kind);
        this.#owed.at = 0;
      };
      try {
        await (message.threadId === null
          ? sendCheck(this.context, message, spend)
          : sendMessage(this.context, message, spend));
      } catch (error) {
        if (!this.isRunning) return;
        if (error instanceof ForgeError) writer.pausedUntil = error.retryAt ?? 0;
        this.#handleFailure(message, error);
      }
      // A status that hasn't changed costs no request, and thousands of them must not hold up the server.
      await new Promise((resolve) => setImmediate(resolve));
    }
  }

  #owedBy(accountId: number, now: number): number {
    if (now - this.#owed.at > OWED_FRESH_MS) this.#owed = { writes: owedWrites(this.context), at: now };
    return this.#owed.writes.get(accountId) ?? 0;
  }

  #handleFailure(message: Message, err: unknown): void {
    const { store, log } = this.context;
    const now = Date.now();
    const { kind } = message.content;
    const reason = err instanceof Error ? err.message : String(err);
    const isRefused = err instanceof ForgeError && !err.isTransient;
    const thread = message.threadId === null ? null : store.threads.get(message.threadId);
    const pullThreadId = thread?.trackedThreadId ?? null;

    if (isRefused && thread && pullThreadId !== null && kind !== 'reaction' && kind !== 'edit') {
      log.warn({ err }, "A tracking issue can't be written in, so its replies go to the pull request");
      store.transaction(() => {
        store.threads.giveUpTracking(thread.id);
        store.runs.moveReplies(thread.id, pullThreadId);
        store.messages.add(pullThreadId, { kind: 'comment', body: trackingFailed(err.summary) });
        store.messages.divert(thread.id, pullThreadId, now, reason);
      });
      this.wake();
      return;
    }
    // A thread that is locked may be unlocked, and a permission that is missing may be granted.
    // But the bot may be denied checks for good, and their retries would use up the writes that comments need.
    const mayPass = !isRefused || (err.reason === 'forbidden' && kind !== 'reaction' && thread !== null);
    const name = thread ? this.context.forges.nameOf(thread.repository) : this.context.forges.names;
    if (mayPass && now - message.createdAt < 3 * DAY_MS) {
      log.warn({ err, kind }, `A message didn't reach ${name}, and will be tried again`);
      store.messages.postpone(message, retryTime(err, message.tries, now));
    } else {
      log.error({ err, kind }, `A message to ${name} is given up`);
      if (kind === 'issue' && thread) store.messages.abandon(thread.id, now, reason);
      else store.messages.finish(message.id, now, reason);
    }
  }
}

const HOUR_SECONDS = 3600;

/** By account, the writes that results will take within the hour. A job with no forecast may end at any time. */
function owedWrites({ store, forecaster }: Context): Map<number, number> {
  const { jobs, secondsLeft } = forecaster.current();
  const accounts = new Map<number, number>();
  const owed = store.messages.countResults();
  for (const job of jobs.filter(({ id }) => (secondsLeft.get(id) ?? 0) <= HOUR_SECONDS)) {
    const id = accounts.get(job.repositoryId) ?? store.repositories.get(job.repositoryId).accountId;
    accounts.set(job.repositoryId, id);
    owed.set(id, (owed.get(id) ?? 0) + Number(job.origin === 'comment') + Number(hasCheck(job)));
  }
  return owed;
}
