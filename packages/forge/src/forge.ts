import type { Readable } from 'node:stream';
import type { z } from 'zod';
import type { ForgeEvent } from './events.js';
import type { ForgeError } from './forge-error.js';
import type { Repository } from './model.js';
import type { CheckWriter, RepositoryReader, ThreadWriter } from './repository-access.js';

/** An entry of the list: what is known of a forge with no connection to it. */
export interface ForgeKind {
  /** The key and the number are stored, so they never change, and no two kinds share one. */
  key: string;
  number: number;
  /** As people write it. */
  name: string;
  /** Where on the server its webhooks arrive. */
  webhookPath: string;
  /** Where people come back from signing in. Were it shared, one forge could have another's codes sent to it. */
  callbackPath: string;
  /** The setting that holds its webhook secret. */
  secretVariable: string;
  /** Tells an operator how to have a repository served. */
  howToServe: string;
  commitUrl(repository: Repository, commit: string): string;
  compareUrl(repository: Repository, base: string, head: string): string;
  pullUrl(repository: Repository, number: number | string): string;
  isBot(login: string): boolean;
  /** Checks the signature on the bytes as they were sent, and leaves out whatever is large and of no use. */
  openWebhook(body: Uint8Array, headers: Record<string, unknown>, secrets: string[]): Delivery | WebhookRefusal;
  isConfigured(env: Record<string, string | undefined>): boolean;
  /** Turns the operator's variables into what `connect` takes. */
  settingsSchema(env: Record<string, string | undefined>): z.ZodType<ForgeSettings>;
  /** The signal ends every request under way. */
  connect(settings: ForgeSettings, signal: AbortSignal, warn: (message: string) => void): Forge;
}

/** What the operator says for one forge, since a name there means nothing on another. Each kind adds its credentials. */
export interface ForgeSettings {
  /** Its kind's key. */
  forge: string;
  /** A delivery may be signed with any of them, so that the secret can be changed without losing one. */
  webhookSecrets: string[];
  /** Whose repositories are served. `*` is all. */
  owners: string[];
  /** Logins, and teams as `organisation/team`. Denial wins. */
  allow?: string[];
  deny?: string[];
  /** Holds `OWNER/NAME.yml` files, each of which takes the place of that repository's configuration. */
  configDir?: string;
  trackingRepository?: { owner: string; name: string };
}

/** The bot's connection to one forge. No call sleeps through a rate limit: callers come back at the error's `retryAt`. */
export interface Forge {
  /** With the name that this installation of it goes by. */
  readonly kind: ForgeKind;
  readonly settings: ForgeSettings;
  /** The account that the bot writes as. */
  login(): Promise<string>;
  accounts(): AsyncIterable<{ id: number; owner: string }>;
  repositoriesOf(accountId: number): AsyncIterable<Repository>;
  /** Null when it is out of reach. */
  findRepository(owner: string, name: string): Promise<Repository | null>;
  reader(repository: Repository): RepositoryReader;
  writer(repository: Repository): ThreadWriter;
  /** Null where the bot can make no checks. */
  checks(repository: Repository): CheckWriter | null;
  /** How a worker gets the code. */
  readonly gitAccess: FetchTokens | GitRelay;
  /** What to store for a signed webhook, once the forge has confirmed or filled in what its payload alone can't show. */
  confirm(delivery: Delivery): Promise<Delivery[]>;

  /** What a delivery tells this bot, which may be nothing. Throws when a payload of interest has the wrong shape. */
  decode(delivery: Omit<Delivery, 'guid'>): ForgeEvent[];
  /** Null where missed webhooks can't be had again, so that polling must find what they told of. */
  readonly deliveryLog: DeliveryLog | null;
  poller(repository: Repository): RepositoryPoller;

  /** Null where nobody can sign in. */
  readonly signIn: SignIn | null;
  /**
   * Null unless it looks like this forge's own: what a proxy puts in the same header must not be sent on. `isGuess`
   * leaves it to any other forge that knows the form.
   */
  tokenHolder(token: string): (TokenHolder & { isGuess: boolean }) | null;
  /** For `perfbot doctor`. */
  diagnose(server: { publicUrl: string | null; isPolling: boolean }): Promise<Diagnosis[]>;
}

export interface FetchTokens {
  /** It can read these repositories' code, and write nothing. It is empty where none is needed. */
  createFetchToken(repository: Repository, otherIds: number[]): Promise<string>;
  /** Ends one before its time. */
  revokeFetchToken(token: string): Promise<void>;
}

/** For a forge that has no such tokens, so that workers fetch through the server. */
export interface GitRelay {
  /** Sends it with the bot's own rights. Throws unless the forge answers with what was asked for. */
  relay(repository: Repository, request: GitRequest, signal: AbortSignal): Promise<Readable>;
}

/** The requests of git's HTTP protocol and of Git LFS that only read. */
export type GitRequest =
  | { kind: 'refs'; headers: Record<string, string> }
  | { kind: 'pack'; headers: Record<string, string>; body: Uint8Array }
  | { kind: 'lfs-object'; oid: string };

/** A webhook, as it is stored until it has been dealt with. */
export interface Delivery {
  /** The same whenever it comes again. */
  guid: string;
  event: string;
  /** JSON. */
  payload: string;
}

export type WebhookRefusal = { refusal: 'unsigned' | 'malformed'; message: string };

export interface DeliveryLog {
  /** The attempts to deliver what the bot cares about, newest first. */
  attemptsSince(time: number): AsyncIterable<{ id: string; guid: string; wasAccepted: boolean }>;
  /** Does nothing for one that is too old. */
  redeliver(attemptId: string): Promise<void>;
}

/** Finds what has happened in a repository, as webhooks would have told it. It is kept from poll to poll. */
export interface RepositoryPoller {
  repository: Repository;
  /** Why a poll has to wait, if it has. */
  readonly refusal: ForgeError | null;
  /** Hands over what has happened since that time, and returns the time up to which it has now read. */
  poll(since: number, inbox: { has(guid: string): boolean; add(found: PolledDelivery): void }): Promise<number>;
}

/** Its guid is unique in its repository. `lostText` is the address of an edited text whose first version is lost. */
export type PolledDelivery = Delivery & { lostText?: string };

/** One try at signing in. `state` and `verifier` are random, and known only to the browser that began it. */
export type SignInAttempt = Record<'callbackUrl' | 'state' | 'verifier', string>;

export interface SignIn {
  authorizeUrl(attempt: SignInAttempt): string;
  redeem(code: string, attempt: SignInAttempt): Promise<SignedInUser>;
}

/** Uses a reader's token only to ask what it may read. A token that is void gives an `unauthorized` error. */
export interface TokenHolder {
  mayRead(repository: Pick<Repository, 'id' | 'owner' | 'name'>): Promise<boolean>;
}

export interface SignedInUser extends TokenHolder {
  login: string;
  /** The account's repositories to which the person has been given access. */
  readableIds(accountId: number): Promise<Set<number>>;
}

export type Diagnosis = { status: 'ok' | 'warning' | 'failed'; message: string };
