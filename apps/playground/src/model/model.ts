import type { Git } from '../git/git.js';
import { found, Refusal } from '../refusal.js';
import type { PlaygroundOptions } from '../types.js';
import { Deliveries } from '../webhooks/deliveries.js';
import type { Manifest } from './app-manifest.js';
import { Faults } from './faults.js';
import type { Account, App, Installation, RepositoryRecord, ThreadRecord } from './records.js';
import { Tokens } from './tokens.js';
import { UserGrants } from './user-grants.js';
import { Watchers } from './watchers.js';
import type { WorkflowRunRecord } from './workflow-runs.js';

/** Everything that the playground knows. Commits are on disk, and the rest is in memory. */
export class Model {
  /** Known once the server listens. */
  url = '';
  readonly watchers = new Watchers();
  readonly deliveries: Deliveries;
  readonly faults = new Faults();
  /** The requests of the current hour, by who made them and to which API. */
  readonly usage = new Map<string, { used: number; resetAt: number }>();
  readonly tokens = new Tokens();
  readonly userGrants = new UserGrants();
  /** By the code that was given for each. */
  readonly manifests = new Map<string, Manifest>();
  readonly accounts = new Map<string, Account>();
  readonly repositories = new Map<string, RepositoryRecord>();
  readonly installations = new Map<Account, Installation>();
  /** Of every repository, oldest first. */
  readonly workflowRuns: WorkflowRunRecord[] = [];
  runner: ((run: WorkflowRunRecord) => void) | null = null;
  // Counting from the clock keeps ids new to a bot whose database has outlived an earlier playground.
  private lastId = Date.now();
  private lastWrite: Promise<unknown> = Promise.resolve();

  constructor(
    readonly app: App,
    readonly git: Git,
    readonly dir: string,
    readonly options: PlaygroundOptions,
  ) {
    this.deliveries = new Deliveries(app.id, this.watchers);
    this.accounts.set(app.bot.login.toLowerCase(), app.bot);
  }

  get apiUrl(): string {
    return `${this.url}/api/v3`;
  }

  /** Of every repository. */
  get threads(): ThreadRecord[] {
    return [...this.repositories.values()].flatMap(({ threads }) => threads);
  }

  nextId(): number {
    return ++this.lastId;
  }

  addAccount(login: string, type: Account['type']): void {
    const pattern = type === 'Bot' ? /^[a-z\d][a-z\d-]{0,38}(\[bot\])?$/i : /^[a-z\d][a-z\d-]{0,38}$/i;
    if (!pattern.test(login) || /^(api|apps)$/i.test(login)) {
      throw new Refusal(422, `${JSON.stringify(login)} can't be a login`);
    }
    if (this.account(login)) throw new Refusal(422, `The login ${login} is taken`);
    this.accounts.set(login.toLowerCase(), { id: this.nextId(), login, type, teams: new Map() });
  }

  account(login: string): Account | undefined {
    return this.accounts.get(login.toLowerCase());
  }

  person(login: string): Account {
    const account = this.account(login);
    return found(account?.type === 'Organization' ? null : account, `There is no user named ${login}`);
  }

  repository(owner: string, name: string): RepositoryRecord | undefined {
    return this.repositories.get(`${owner}/${name}`.toLowerCase());
  }

  thread(repository: RepositoryRecord, number: string): ThreadRecord {
    return found(/^\d+$/.test(number) ? repository.threads[Number(number) - 1] : null);
  }

  installationOn(repository: RepositoryRecord): Installation | undefined {
    const installation = this.installations.get(repository.owner);
    return installation?.repositories.has(repository) ? installation : undefined;
  }

  /** Runs changes to git one at a time, so that each starts from the refs that the last one left. */
  exclusively<T>(write: () => Promise<T>): Promise<T> {
    const result = this.lastWrite.then(write);
    this.lastWrite = result.catch(() => {});
    return result;
  }
}
