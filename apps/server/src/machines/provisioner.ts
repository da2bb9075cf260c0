import { enforcesDeadline, ProviderError } from '@perfbot/providers';
import { Backoff } from '../backoff.js';
import type { Context } from '../context.js';
import { failJob } from '../jobs/job-endings.js';
import { outlivedMachine } from '../messages/machines.js';
import type { Machine } from '../store/index.js';
import { jobOf, loseMachine, retireMachine } from './lifecycle.js';
import { installationOf } from './machine-name.js';
import { TaskLoop } from './task-loop.js';

/** Brings the providers in line with the database: makes the machines that are wanted, and removes the rest. */
export class Provisioner extends TaskLoop {
  readonly #backoff = new Backoff();

  constructor(private readonly context: Context) {
    super(() => this.#step(), context.log);
  }

  #step(): void {
    const { store, providers, log } = this.context;
    for (const machine of store.machines.unremoved().filter(({ state }) => state !== 'removing'))
      store.transaction(() => this.#review(machine));
    for (const machine of store.machines.unremoved()) {
      const { name, state, deadline } = machine;
      const onFailure = (err: unknown): void => {
        if (this.isRunning) log.error({ err, machine: name }, "A machine wasn't removed. That will be tried again");
      };
      // One call at a time for each, so that no removal overtakes the call that makes it.
      if (state === 'creating') this.launch(name, () => this.#create(machine));
      if (state === 'removing' && (providers.isOwn(name) || Date.now() >= deadline))
        this.launch(name, () => this.#backoff.attempt(name, () => this.#remove(machine), onFailure));
    }
  }

  #review(machine: Machine): void {
    const { context } = this;
    const { settings, providers, startedAt } = context;
    const now = Date.now();
    const job = jobOf(context, machine);
    if (!job) retireMachine(context, machine, null);
    else if (job.state === 'running') {
      if (now < machine.deadline) return;
      // While the server was down, its result had nowhere to go.
      if (machine.deadline < startedAt) loseMachine(context, machine, 'stopped');
      else failJob(context, job, outlivedMachine((machine.deadline - machine.createdAt) / 1000));
    } else if (!settings.machines || providers.envOf(machine.target) === null || !providers.isOwn(machine.name))
      retireMachine(context, machine, null);
    else if (now - machine.createdAt >= settings.machines.bootSeconds * 1000)
      retireMachine(context, machine, machine.createdAt < startedAt ? null : { reason: 'late' });
  }

  async #create(machine: Machine): Promise<void> {
    const { context } = this;
    const { store, providers, log, startedAt } = context;
    const { name, target, token, deadline } = machine;
    try {
      const provider = await providers.of(target);
      store.machines.markCreated(
        name,
        await provider.create({ name, tags: target.tags, token: token ?? '', deadline }),
      );
    } catch (err) {
      // The next server repeats the call.
      if (!this.isRunning) return;
      log.warn({ err, machine: name, provider: target.provider }, "A provider didn't make a machine");
      const { reason, code, madeNothing } = err instanceof ProviderError ? err : new ProviderError('failed', '');
      // It may have joined all the same, or this is the second call for a machine that has.
      if (store.machines.find(name)?.state !== 'creating') return;
      const isFirstCall = machine.createdAt >= startedAt;
      retireMachine(context, machine, { reason, detail: code });
      if (!isFirstCall || !madeNothing) return;
      // Only parts of it can exist. In an outage this fails too, and must hold no place that other providers could fill.
      await this.#remove(machine).catch(() => store.machines.markRemoved(name, Date.now()));
    } finally {
      context.changed();
    }
  }

  async #remove({ name, target, remoteId, createdAt, deadline }: Machine): Promise<void> {
    const { store, providers, log } = this.context;
    try {
      const provider = await providers.of(target, installationOf(name));
      await provider.remove({ name, id: remoteId, createdAt });
      log.info({ machine: name }, 'A machine was removed');
    } catch (err) {
      // The credentials for a target that the operator has dropped may never work again.
      const mayGiveUp = Date.now() >= deadline && (enforcesDeadline(target) || providers.envOf(target) === null);
      if (!mayGiveUp || !this.isRunning) throw err;
      log.error({ err, machine: name }, "A machine is past its deadline, and can't be removed. See that it has ended");
    }
    store.machines.markRemoved(name, Date.now());
    this.context.changed();
  }
}
