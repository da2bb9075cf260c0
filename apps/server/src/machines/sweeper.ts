import { type ListedMachine, type MachineTarget, placeOf } from '@perfbot/providers';
import type { Context } from '../context.js';
import type { Machine } from '../store/index.js';
import { loseMachine } from './lifecycle.js';
import { isBeforeDeadline } from './machine-name.js';
import { TaskLoop } from './task-loop.js';

/** While it has machines there, so that one which is taken back is told from one which falls silent. */
const WATCH_MS = 15_000;

/** Compares each provider's list with the database. It removes strays, and notices machines that have gone. */
export class Sweeper extends TaskLoop {
  /** By place. */
  readonly #sweptAt = new Map<string, number>();
  /** A new machine may be missing from the list, so only one that has been in it can go missing. */
  readonly #seen = new Set<string>();

  constructor(private readonly context: Context) {
    super(() => this.#step(), context.log);
  }

  #step(): void {
    const { settings, store } = this.context;
    if (!settings.machines) return;
    const machines = store.machines.unremoved();
    for (const name of this.#seen) if (!machines.some((one) => one.name === name)) this.#seen.delete(name);
    const watched = new Set(machines.map(({ target }) => placeOf(target)));
    const places = new Map([...machines, ...settings.machines.targets].map(({ target }) => [placeOf(target), target]));
    for (const [place, target] of places) {
      const intervalMs = Math.min(settings.machines.sweepSeconds * 1000, watched.has(place) ? WATCH_MS : Infinity);
      if (Date.now() - (this.#sweptAt.get(place) ?? 0) < intervalMs) continue;
      this.launch(place, () => this.#sweep(target).finally(() => this.#sweptAt.set(place, Date.now())));
    }
  }

  async #sweep(target: MachineTarget): Promise<void> {
    const { store, providers, log } = this.context;
    // Read before the list is made: a machine that is removed meanwhile is no stray.
    const known = new Set(store.machines.unremoved().map(({ name }) => name));
    const provider = await providers.of(target);
    // An executable may list more than it should.
    const listed = (await provider.list()).filter(({ name }) => name.startsWith(`${providers.installation}-`));
    const machines = store.machines.unremoved();
    for (const machine of machines) {
      known.add(machine.name);
      const entries = listed.filter(({ name }) => name === machine.name);
      if (placeOf(machine.target) === placeOf(target)) this.#compare(machine, entries);
    }
    for (const { name, id } of listed.filter((one) => !known.has(one.name) && this.#isStray(one))) {
      this.launch(name, async () => {
        await provider.remove({ name, id, createdAt: null });
        log.warn({ machine: name, provider: target.provider }, 'A stray machine was removed');
      });
    }
  }

  /** One that was never recorded here was made from another copy of this database, whose server may still be using it. */
  #isStray({ name, state, isGone }: ListedMachine): boolean {
    const mayBeInUse = state === 'running' && isBeforeDeadline(name, Date.now());
    return !isGone && (!mayBeInUse || this.context.store.machines.find(name) !== null);
  }

  #compare(machine: Machine, entries: ListedMachine[]): void {
    const { name, state, remoteId } = machine;
    if (state !== 'booting' && state !== 'running') return;
    const own = entries.filter(({ id }) => remoteId === null || id === remoteId);
    if (own.some((entry) => entry.state === 'running')) this.#seen.add(name);
    else if (own.some((entry) => entry.state === 'reclaimed')) loseMachine(this.context, machine, 'reclaimed');
    // One that is at work is judged by its heartbeats, and not by its absence from a list.
    else if (own.length > 0 || (state === 'booting' && this.#seen.has(name)))
      loseMachine(this.context, machine, 'stopped');
  }
}
