import type { z } from 'zod';

export type Variables = Record<string, string | undefined>;

/** An entry of the list: how a provider's targets are written, and how it is reached. */
export interface ProviderKind<Settings = never> {
  /** What follows `provider:`. It is stored, so it never changes. */
  key: string;
  /** The provider itself ends a machine at its deadline, whatever state that is in. */
  enforcesDeadline: boolean;
  /** Decodes an entry of the operator's file, which lies in `folder`. */
  schema(folder: string): z.ZodType<Entry<Settings>>;
  /** The same for targets whose machines are in one list. */
  placeOf(settings: Settings): string;
  connect(settings: Settings, context: ProviderContext): Promise<Provider>;
}

export interface Entry<Settings> {
  /** With all that the provider knows of its machines. */
  tags: string[];
  /** Plain data with no secret, since each machine's record has a copy. */
  settings: Settings;
  /** For the machine's worker. */
  env: Record<string, string>;
}

export interface ProviderContext {
  /** Marks this server's machines. Each one's name begins with it. */
  installation: string;
  /** Where a machine reaches the server. */
  serverUrl: string;
  /** The server's own. */
  env: Variables;
  /** Ends every call under way. */
  signal: AbortSignal;
}

/** Every call may be made again, by a server that was killed before it had the answer. */
export interface Provider {
  /** Makes none where one of that name exists. Gives the provider's id for it, where that is known. */
  create(machine: NewMachine): Promise<string | null>;
  /** This installation's. Those that have ended may be left out. */
  list(): Promise<ListedMachine[]>;
  /** One that is gone, or never was, is no error. */
  remove(machine: MachineReference): Promise<void>;
  /** For `perfbot doctor`. It starts nothing, and says what it would start. */
  check(machine: NewMachine): Promise<string>;
  /** Where machines get no token. Gives the id of the one that holds the proof, and throws `refused` for a false one. */
  verify?(name: string, proof: string): Promise<string>;
}

export interface NewMachine {
  name: string;
  tags: string[];
  /** What it joins the server with, once. */
  token: string;
  /** When it must have ended itself. */
  deadline: number;
}

export interface MachineReference {
  name: string;
  id: string | null;
  /** Null for a stray. */
  createdAt: number | null;
}

export interface ListedMachine {
  name: string;
  id: string | null;
  /** `running` includes booting. `reclaimed` is taken back by its provider. */
  state: 'running' | 'stopped' | 'reclaimed';
  /** Nothing of it is left to remove. */
  isGone: boolean;
}

/**
 * `refused` won't pass until the operator acts, and `unavailable` should.
 * The message is for the operator alone: it may name an account, or quote a secret.
 */
export class ProviderError extends Error {
  /** The call is known to have made no machine. */
  madeNothing: boolean;

  constructor(
    readonly reason: 'capacity' | 'quota' | 'refused' | 'unavailable' | 'failed',
    message: string,
    /** The provider's word for it, which anyone may see. */
    readonly code: string | null = null,
  ) {
    super(message);
    this.madeNothing = reason !== 'unavailable' && reason !== 'failed';
  }
}

/** For a failure of what leads up to the request that makes a machine. In an outage, that is the first to fail. */
export function beforeMaking(error: unknown): never {
  if (error instanceof ProviderError) error.madeNothing = true;
  throw error;
}
