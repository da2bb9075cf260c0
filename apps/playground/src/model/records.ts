import type { BareRepository } from '../git/bare-repository.js';
import type { Comparison } from '../git/diff.js';
import type { AppPermissions, CheckRun, Role } from '../types.js';

export interface Account {
  id: number;
  login: string;
  type: 'User' | 'Bot' | 'Organization';
  /** An organisation's teams by slug. */
  teams: Map<string, Team>;
}

export interface Team {
  id: number;
  members: Map<Account, 'active' | 'pending'>;
}

export interface App {
  id: number;
  slug: string;
  bot: Account;
  permissions: AppPermissions;
  events: string[];
  /** The login of a private App's owner. Null for a public one. */
  privateTo: string | null;
  publicKey: string;
  privateKey: string;
  createdAt: Date;
}

export interface Installation {
  id: number;
  account: Account;
  repositories: Set<RepositoryRecord>;
  createdAt: Date;
}

export interface RepositoryRecord {
  id: number;
  owner: Account;
  name: string;
  fullName: string;
  private: boolean;
  hasIssues: boolean;
  /** A webhook of its own, to the same address and with the same secret as the App's. */
  hasWebhook?: boolean;
  defaultBranch: string;
  parent: RepositoryRecord | null;
  git: BareRepository;
  roles: Map<Account, Role>;
  /** A thread's number is its place here, counted from 1. */
  threads: ThreadRecord[];
  activity: Activity[];
  checkRuns: CheckRunRecord[];
  artifacts: ArtifactRecord[];
  createdAt: Date;
}

/** What a job of a workflow has uploaded. */
export interface ArtifactRecord {
  id: number;
  runId: number;
  name: string;
  zip: Buffer;
  /** Stands for the signature in the address of its download. */
  secret: string;
  createdAt: Date;
}

export interface CheckRunRecord extends CheckRun {
  repository: RepositoryRecord;
  /** The App's check runs of one commit share it. */
  suiteId: number;
  externalId: string;
  startedAt: Date;
  completedAt: Date | null;
  /** Grows with every change. */
  revision: number;
}

export interface Activity {
  id: number;
  type: 'push' | 'force_push' | 'branch_creation' | 'branch_deletion' | 'pr_merge';
  ref: string;
  before: string;
  after: string;
  actor: Account;
  createdAt: Date;
}

/** What a thread's opening text and its comments have in common. */
export interface Post {
  id: number;
  author: Account;
  body: string;
  reactions: ReactionRecord[];
  /** Empty until it is edited. Then the first is its making. */
  edits: Edit[];
  createdAt: Date;
  updatedAt: Date;
}

export interface Edit {
  editor: Account;
  body: string;
  at: Date;
  deletedAt: Date | null;
}

export interface ThreadRecord extends Post {
  repository: RepositoryRecord;
  number: number;
  title: string;
  labels: { id: number; name: string }[];
  locked: boolean;
  closedAt: Date | null;
  comments: CommentRecord[];
  /** The reviews with no text that hold its line comments. Only the API shows them. */
  wrappingReviews: CommentRecord[];
  events: ThreadEvent[];
  pull: Pull | null;
  /** Grows with everything that its page shows. */
  revision: number;
}

export interface Pull {
  id: number;
  /** As on GitHub, `sha` is the branch's tip when the head last moved, not its tip now. */
  base: { branch: string; sha: string };
  head: { branch: string; sha: string; owner: Account; repository: RepositoryRecord | null };
  comparison: Comparison;
  merged: { by: Account; sha: string; introduced: string[] } | null;
  suggestedComment: string;
}

export type PullRecord = ThreadRecord & { pull: Pull };

export interface CommentRecord extends Post {
  thread: ThreadRecord;
  detail: { kind: 'comment' } | Review | LineComment;
}

export interface Review {
  kind: 'review';
  state: 'commented' | 'approved' | 'changes_requested';
  commit: string;
}

export interface LineComment {
  kind: 'review_comment';
  reviewId: number;
  commit: string;
  path: string;
  line: number;
  hunk: string;
}

export interface ReactionRecord {
  id: number;
  user: Account;
  content: ReactionContent;
  createdAt: Date;
}

export const reactionContents = ['+1', '-1', 'laugh', 'confused', 'heart', 'hooray', 'rocket', 'eyes'] as const;
export type ReactionContent = (typeof reactionContents)[number];

export interface ThreadEvent {
  id: number;
  type: 'closed' | 'reopened' | 'locked' | 'merged' | 'head_ref_force_pushed' | 'head_ref_deleted';
  actor: Account;
  commit: string | null;
  createdAt: Date;
}

export function isPull(thread: ThreadRecord): thread is PullRecord {
  return thread.pull !== null;
}

/** The last of each name, which is all that GitHub shows. */
export function latestCheckRuns(repository: RepositoryRecord, commit: string): CheckRunRecord[] {
  const runs = repository.checkRuns.filter((run) => run.commit === commit);
  return [...new Map(runs.map((run) => [run.name, run])).values()];
}
