/** Stands for the installation where the bot has a person's token. */
export const NO_INSTALLATION = 0;

/** A repository, with the installation through which the App reaches it. */
export interface Repository {
  id: number;
  installationId: number;
  owner: string;
  name: string;
  url: string;
  cloneUrl: string;
  defaultBranch: string;
  isPrivate: boolean;
}

/** Times are milliseconds since 1970, by GitHub's clock and in its grain of one second. */
export interface PullRequest {
  number: number;
  /** Null when the account is gone. */
  author: string | null;
  isMerged: boolean;
  updatedAt: number;
  /** Null while it is open. */
  closedAt: number | null;
  base: { branch: string; commit: string };
  /** `repository` is null when the fork is gone. */
  head: { branch: string; commit: string; repository: { id: number; owner: string; name: string } | null };
}

export interface Commit {
  id: string;
  parents: string[];
  message: string;
  /** Whatever its author chose to write: a rebase keeps it, and it proves nothing. */
  authorDate: string | null;
  /** The login is null where GitHub knows no account for the author's address. */
  author: { name: string; login: string | null };
}

export interface Comparison {
  mergeBase: string;
  /** The commits that the head has and the base lacks. GitHub lists 250 at most. */
  commits: Commit[];
  isTruncated: boolean;
  /** What differs between the merge base and the head, a renamed file by both names. Null when GitHub cut the list. */
  paths: string[] | null;
}

/** The files of a commit, by path. `isComplete` is false when there are more than GitHub would list. */
export interface FileList {
  entries: Map<string, { mode: string; id: string }>;
  isComplete: boolean;
}

/** A branch or a pull request was at `commit` at a time that GitHub noted. */
export interface Sighting {
  commit: string;
  at: number;
}

/** What takes a reaction. An `issue` is the opening text of an issue or a pull request, and its id is the number. */
export interface Reactable {
  kind: 'issue' | 'comment' | 'review-comment';
  id: number;
}

export type Reaction = 'eyes' | 'confused' | '+1';

export function fullName(repository: { owner: string; name: string }): string {
  return `${repository.owner}/${repository.name}`;
}
