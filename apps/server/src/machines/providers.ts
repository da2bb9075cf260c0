import { createHash } from 'node:crypto';
import { connectProvider, type MachineTarget, type Provider } from '@perfbot/providers';
import type { Links } from '../links.js';
import type { ServerSettings } from '../settings.js';
import type { Store } from '../store/index.js';
import { installationOf } from './machine-name.js';

const keyOf = (target: MachineTarget): string => JSON.stringify(target);

/** The providers that this server makes machines with. */
export class Providers {
  readonly #connected = new Map<string, Promise<Provider>>();

  constructor(
    private readonly settings: ServerSettings,
    private readonly store: Store,
    private readonly links: Links,
    private readonly signal: AbortSignal,
  ) {}

  /** Where machines reach this server. */
  get serverUrl(): string {
    return this.settings.machines?.serverUrl ?? this.links.root();
  }

  /** The address is part of it, so that a copy of the database at another address is another installation. */
  get installation(): string {
    const hash = createHash('sha256').update(`${this.store.machines.databaseId} ${this.serverUrl}`);
    return `perfbot-${hash.digest('hex').slice(0, 10)}`;
  }

  /** False for one that was made at another address. The server there may still be using it. */
  isOwn(name: string): boolean {
    return installationOf(name) === this.installation;
  }

  /** The settings of a target's workers. Null where the operator has since changed or dropped the target. */
  envOf(target: MachineTarget): Record<string, string> | null {
    return this.settings.machines?.targets.find((one) => keyOf(one.target) === keyOf(target))?.env ?? null;
  }

  of(target: MachineTarget, installation = this.installation): Promise<Provider> {
    const { serverUrl, signal } = this;
    const key = `${installation} ${keyOf(target)}`;
    const provider =
      this.#connected.get(key) ??
      connectProvider(target, { installation, serverUrl, signal, env: this.settings.providerEnv });
    this.#connected.set(key, provider);
    return provider;
  }
}
