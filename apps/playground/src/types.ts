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
  fork?: { owner: string; name: string };
  /** Default: the default branch. */
  base?: string;
  /** Default: the subject of the head commit. */
  title?: string;
  body?: string;
  /** Fills the comment box on the pull request's page. */
  suggestedComment?: string;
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

export interface WorkflowRun {
  id: number;
  title: string;
  inputs: Record<string, string>;
  /** The variables with which its job asks for OIDC tokens, where it may. */
  env: Record<string, string>;
  cancelled: AbortSignal;
  /** `changes` replace its claims, to stand for a run of another kind. */
  createIdToken(audience: string, changes?: Record<string, unknown>): Promise<string>;
  complete(): void;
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
