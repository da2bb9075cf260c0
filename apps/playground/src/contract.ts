export type Role = 'admin' | 'maintain' | 'write' | 'triage' | 'read' | 'none';
export type AppPermissions = Record<string, 'read' | 'write'>;
export type MergeMethod = 'merge' | 'squash' | 'rebase';

/** Paths and their contents. In a commit, `null` deletes the path. */
export type Files = Record<string, string | Uint8Array | null>;

export interface PlaygroundOptions {
  /** The bare repositories live in a new folder under this one until `close()`. */
  dataDir: string;
  /** A port on 127.0.0.1. Default: any free one. */
  port?: number;
  /** Default: `perfbot`. The App writes as `SLUG[bot]`. */
  appSlug?: string;
  /** Default: read for metadata, contents and members; write for issues, pull_requests and checks. */
  appPermissions?: AppPermissions;
  /** Makes it a private App of this account, which only the members of its teams can sign in with. */
  appPrivateTo?: string;
  /** Where the listing of a git tree is cut. Default: 100,000 entries, as on GitHub. */
  treeLimit?: number;
  /** Requests an hour for each installation and person: 5,000 on GitHub. Default: no limit, as on an Enterprise Server. */
  rateLimit?: number;
}

/**
 * A running stand-in for GitHub. Methods that take `as` act as that person and are refused where GitHub would refuse.
 * Each action resolves once its webhooks have been answered, have failed, or are being held.
 */
export interface Playground {
  /** The root of the pages and of the git URLs, with no slash at the end. */
  readonly url: string;
  /** `${url}/api/v3`: Octokit's `baseUrl`. */
  readonly apiUrl: string;
  readonly app: {
    id: number;
    slug: string;
    privateKey: string;
    webhookSecret: string;
    clientId: string;
    clientSecret: string;
  };
  /** Until there is an address, deliveries are recorded as failed, with status 0. */
  setWebhookUrl(url: string): void;
  /** The one address to which people who sign in are sent back. */
  setCallbackUrl(url: string): void;
  /** A personal access token, which can do what that person can. */
  createToken(login: string): string;
  /** Ends the life of the tokens that this person has given the App by signing in. */
  revokeAuthorization(login: string): void;

  addUser(login: string, options?: { type?: 'User' | 'Bot' }): void;
  addOrganization(login: string): void;
  /** Creates the team or replaces its members. `pending` people are invited, and have not accepted. */
  addTeam(organization: string, slug: string, members: string[], options?: { pending?: string[] }): void;
  /** `fullName` is `owner/name`, and the owner must have been added. */
  createRepository(fullName: string, options?: RepositoryOptions): Promise<Repository>;

  /** Resolves with the probe's first truthy value. It is called now, and after every change, request and delivery. */
  waitFor<T>(probe: () => T, options?: { timeoutMs?: number }): Promise<Exclude<T, undefined | null | false>>;

  /** Every attempt, oldest first. */
  deliveries(): Delivery[];
  redeliver(guid: string): Promise<Delivery>;
  /** Payloads are still made when things happen, but wait for `releaseDeliveries`. */
  holdDeliveries(): void;
  /** Sends what was held, one after another, and stops holding. */
  releaseDeliveries(options?: { order?: 'oldest-first' | 'newest-first' }): Promise<void>;

  failNext(fault: Fault): void;
  /** Ends the life of every installation token given out so far. */
  expireTokens(): void;
  /** Returns a function that stops the observer. */
  observe(observer: (observation: Observation) => void): () => void;
  close(): Promise<void>;
}

export interface RepositoryOptions {
  private?: boolean;
  /** The first commit. Default: a README. */
  files?: Files;
  /** In place of `files`: a local git folder, whose branches and tags are copied. It is only read. */
  importFrom?: string;
  /** Default: `main`. For an import: the remote's default, `main`, `master`, or else the branch checked out. */
  defaultBranch?: string;
  /** A user who owns the repository is its admin. Others may read a public one. */
  permissions?: Record<string, Role>;
  /** Whether the App is installed on it. Default: true. */
  installed?: boolean;
  /** Whether it has a webhook of its own, which names no installation. It goes to the App's address. */
  hasWebhook?: boolean;
  /** Default: true. Without them, creating an issue gives 410. */
  hasIssues?: boolean;
}

export interface CommitOptions {
  /** Author and pusher. Needs write access. */
  as: string;
  /** Default: the default branch. Created when it doesn't exist. */
  branch?: string;
  /** The parent, as any revision. Default: the branch's tip, or the default branch's for a new branch. */
  from?: string;
  /** Needed when the new commit doesn't descend from the branch's tip. */
  force?: boolean;
  files?: Files;
  /** By path. Writes the link and its entry in `.gitmodules`. */
  submodules?: Record<string, { url: string; commit: string }>;
  message?: string;
  /** The dates inside the commit, which its author is free to choose. The time of the push stays true. */
  date?: Date;
}

export interface PullOptions {
  as: string;
  /** The branch with the changes. */
  head: string;
  /** The fork that holds `head`. Default: this repository. */
  fork?: Repository;
  /** Default: the default branch. */
  base?: string;
  /** Default: the subject of the head commit. */
  title?: string;
  body?: string;
  /** Fills the comment box on the pull request's page. */
  suggestedComment?: string;
}

export interface Repository {
  readonly id: number;
  readonly owner: string;
  readonly name: string;
  readonly fullName: string;
  readonly defaultBranch: string;
  readonly url: string;
  readonly cloneUrl: string;
  /** One installation serves all of an owner's repositories that have the App. */
  readonly installationId: number | null;

  setInstalled(installed: boolean): void;
  setPermission(login: string, role: Role): void;
  /** Sends no webhook: the App has not subscribed to that event. */
  setPrivate(isPrivate: boolean): void;

  branches(): Promise<string[]>;
  /** The full id of the commit that a revision such as `main~2` names. */
  resolve(revision: string): Promise<string>;
  /** Commits and pushes. Resolves with the commit's id. */
  commit(options: CommitOptions): Promise<string>;
  /** Moves a branch to a commit that the repository already holds. */
  push(options: { as: string; branch: string; to: string; force?: boolean }): Promise<void>;
  deleteBranch(options: { as: string; branch: string }): Promise<void>;
  /** The fork belongs to `as`, and doesn't have the App. */
  fork(options: { as: string }): Promise<Repository>;
  /** Open pull requests from a deleted fork are closed. Their `head.repo` is null, and `refs/pull/N/head` stays. */
  delete(): Promise<void>;

  openIssue(options: { as: string; title: string; body?: string }): Promise<Thread>;
  openPull(options: PullOptions): Promise<PullRequest>;
  /** Issues and pull requests, the App's included, oldest first. */
  threads(): Thread[];

  /** As they are now, oldest first. */
  checkRuns(): CheckRun[];
  /** Presses one of a completed check run's own buttons, or with no `action` GitHub's "Re-run". Needs write access. */
  rerunCheck(options: { as: string; id: number; action?: string }): Promise<void>;
  /** GitHub's "Re-run all checks". */
  rerunAllChecks(options: { as: string; commit: string }): Promise<void>;
}

export interface CheckRun {
  id: number;
  name: string;
  commit: string;
  status: 'queued' | 'in_progress' | 'completed';
  /** Every status that it has had, oldest first. */
  history: string[];
  conclusion: string | null;
  title: string | null;
  summary: string | null;
  detailsUrl: string | null;
  actions: { label: string; description: string; identifier: string }[];
}

/** An issue or a pull request. Its fields are always current. */
export interface Thread {
  readonly number: number;
  readonly url: string;
  readonly author: string;
  readonly title: string;
  readonly body: string;
  readonly state: 'open' | 'closed';
  readonly labels: string[];

  comment(options: { as: string; body: string }): Promise<Comment>;
  /** For any kind of comment. Its author may, and anyone with write access. */
  editComment(options: { as: string; id: number; body: string }): Promise<Comment>;
  /** Deletes the earlier versions from a comment's history. Who made them and when stays. */
  deleteEdits(options: { as: string; id: number }): Promise<void>;
  deleteComment(options: { as: string; id: number }): Promise<void>;
  edit(options: { as: string; title?: string; body?: string }): Promise<void>;
  /** From then on, only people with write access can comment. The App gets 403. */
  lock(options: { as: string }): Promise<void>;
  unlock(options: { as: string }): Promise<void>;
  close(options: { as: string }): Promise<void>;

  /** Comments of every kind as they are now, oldest first. */
  comments(): Comment[];
  /** The reactions to a comment, or with no id to the opening text. */
  reactions(commentId?: number): Reaction[];
}

export interface PullRequest extends Thread {
  readonly headSha: string;
  /** A comment on a line of the diff. Default: line 1 of the first changed file. It keeps the time of its draft. */
  reviewComment(options: {
    as: string;
    body: string;
    path?: string;
    line?: number;
    draftedAt?: Date;
  }): Promise<Comment>;
  review(options: {
    as: string;
    body: string;
    state?: 'commented' | 'approved' | 'changes_requested';
  }): Promise<Comment>;
  reopen(options: { as: string }): Promise<void>;
  /** Resolves with the base branch's new tip. Default method: `merge`. */
  merge(options: { as: string; method?: MergeMethod }): Promise<string>;
}

export interface Comment {
  id: number;
  kind: 'comment' | 'review_comment' | 'review';
  author: string;
  body: string;
  /** Every text that it has had, oldest first. The last is `body`. */
  history: string[];
  url: string;
  createdAt: Date;
}

export interface Reaction {
  user: string;
  /** As the API spells it: `eyes`, `rocket`, `+1`. */
  content: string;
}

export interface Delivery {
  /** In decimal. As on GitHub, it is too large for a number. */
  id: string;
  /** `X-GitHub-Delivery`, which a redelivery keeps. */
  guid: string;
  event: string;
  action: string | null;
  redelivery: boolean;
  /** 0 when nobody answered. */
  statusCode: number;
  headers: Record<string, string>;
  /** The bytes that were signed. */
  body: string;
}

export interface Fault {
  /** Default: any. */
  method?: string;
  /** The path under `/api/v3`, without the query. A string must be the whole path. */
  path: string | RegExp;
  status: number;
  headers?: Record<string, string>;
  message?: string;
  /** With `after`, the request takes effect and only its answer is lost. Default: `before`. */
  when?: 'before' | 'after';
  /** How many matching requests fail. Default: 1. */
  times?: number;
}

export interface ApiObservation {
  kind: 'api';
  request: {
    method: string;
    /** Under `/api/v3`, still percent-encoded. */
    path: string;
    query: Record<string, string>;
    headers: Record<string, string | string[] | undefined>;
    body: unknown;
  };
  response: { status: number; headers: Record<string, string>; body: unknown };
  /** Whether the answer came from `failNext`. */
  injected: boolean;
}

export interface WebhookObservation {
  kind: 'webhook';
  event: string;
  guid: string;
  payload: Record<string, unknown>;
}

export type Observation = ApiObservation | WebhookObservation;
