import type { Logger } from 'pino';
import { Loop } from '../loop.js';

/** A loop whose step starts calls that take long, so that one slow provider holds up no other. */
export class TaskLoop extends Loop {
  readonly #tasks = new Map<string, Promise<void>>();

  constructor(
    step: () => void,
    private readonly taskLog: Logger,
  ) {
    super(step, 1000, taskLog);
  }

  override async stop(): Promise<void> {
    await super.stop();
    await Promise.all(this.#tasks.values());
  }

  /** Does nothing while an earlier task for the same subject is under way. */
  protected launch(subject: string, task: () => Promise<void>): void {
    if (this.#tasks.has(subject)) return;
    const running = task()
      .catch((err: unknown) => {
        if (this.isRunning) this.taskLog.error({ err }, 'A call to a provider failed, and will be tried again');
      })
      .finally(() => this.#tasks.delete(subject));
    this.#tasks.set(subject, running);
  }
}
