import type { Reactable, Repository, Sighting } from './model.js';

export type ForgeEvent = Posting | IssueChange | HeadMove | PullChange | Push | RerunRequest | AccessGrant;

/** Someone wrote a new text in a thread: a comment, a review, or the opening of an issue or pull request. */
export interface Posting {
  kind: 'posting';
  /** The same in every delivery about this text, and unique on its forge. */
  key: string;
  repository: Repository;
  thread: { number: number; isPull: boolean };
  author: { login: string; isBot: boolean };
  body: string;
  url: string;
  writtenAt: number;
  /** Null for a review's body, which takes no reactions. */
  reactable: Reactable | null;
}

/** A pull request was opened, reopened or pushed to. */
export interface HeadMove extends Sighting {
  kind: 'head-move';
  repository: Repository;
  pull: number;
}

/** An issue was closed or reopened. It may have changed again since. */
export interface IssueChange {
  kind: 'issue-change';
  repository: Repository;
  number: number;
}

/** A pull request was opened, reopened, pushed to or closed. It may have changed again since. */
export interface PullChange {
  kind: 'pull-change';
  repository: Repository;
  pull: number;
  head: string;
  isClosed: boolean;
  isFromFork: boolean;
  at: number;
}

/** A branch was made or moved. */
export interface Push {
  kind: 'push';
  repository: Repository;
  branch: string;
  /** Null for a new branch. After a forced push, it need not be an ancestor. */
  before: string | null;
  after: string;
}

/** Someone pressed a button to run a check again. */
export interface RerunRequest {
  kind: 'rerun';
  repository: Repository;
  sender: string;
  commit: string;
  /** Null asks for all of the commit's checks. */
  marker: string | null;
}

/** The bot can reach more repositories than before. */
export interface AccessGrant {
  kind: 'access-grant';
  accountId: number;
  /** Null for all of the account's. */
  repositoryIds: number[] | null;
}
