export interface Repository {
  /** From `idOn`, so the same name or number on two forges is two repositories. */
  id: number;
  /** The key of its forge's kind. */
  forge: string;
  /** From `idOn`. An account's repositories are listed together, and share its rate limits. */
  accountId: number;
  owner: string;
  name: string;
  url: string;
  cloneUrl: string;
  defaultBranch: string;
  /** False only when anyone may read it, with no account. */
  isPrivate: boolean;
}

/** Times are milliseconds since 1970, by the forge's clock and in its grain of one second. */
export interface PullRequest {
  number: number;
  /** Null when the account is gone. */
  author: string | null;
  isMerged: boolean;
  /** No push is later. It is Infinity on a forge that shows a new head before it notes the time. */
  updatedAt: number;
  /** Null while it is open. From then on its head stays. */
  closedAt: number | null;
  base: { branch: string; commit: string };
  /** `repository` is null when the fork is gone. A head that is on no branch counts as being in its author's fork. */
  head: { branch: string; commit: string; repository: { owner: string; name: string; isFork: boolean } | null };
}

export interface Commit {
  id: string;
  parents: string[];
  message: string;
  /** Whatever its author chose to write: a rebase keeps it, and it proves nothing. */
  authorDate: string | null;
  /** The login is null where the forge knows no account for the author's address. */
  author: { name: string; login: string | null };
}

export interface Comparison {
  mergeBase: string;
  /** The commits that the head has and the base lacks. The forge may list only some. */
  commits: Commit[];
  isTruncated: boolean;
}

/** The files of a commit, by path. `isComplete` is false when there are more than the forge would list. */
export interface FileList {
  entries: Map<string, { mode: string; id: string }>;
  isComplete: boolean;
}

/** A branch or a pull request was at `commit` at a time that the forge noted. */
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

/** A comment by its id, or an issue by its number. */
export interface Written {
  id: number;
  url: string;
}

export interface IssueText {
  title: string;
  body: string;
  labels?: string[];
}

export type Conclusion = 'success' | 'failure' | 'neutral' | 'cancelled' | 'skipped';

/** Which check it is. The marker comes back in a request to run it again. */
export interface CheckIdentity {
  name: string;
  commit: string;
  marker: string;
}

export interface CheckState {
  status: 'queued' | 'in_progress' | 'completed';
  /** Set when it is completed. */
  conclusion: Conclusion | null;
  title: string;
  /** Markdown. */
  summary: string;
  detailsUrl: string;
  startedAt: number | null;
  endedAt: number | null;
  /** The words of its button once it is completed, where the forge has buttons: up to 20 and 40 characters. */
  rerun: { label: string; description: string };
}

/** The most that a comment, an issue's text or a check's summary may hold, in UTF-8. Every forge takes this much. */
export const MAX_BODY_BYTES = 65_535;

const IDS_PER_FORGE = 1e14;

/** Each forge has a range of ids. Unlike a row's number, such an id is the same in every copy of the database. */
export function idOn(forge: { number: number }, remoteId: number): number {
  if (remoteId < 0 || remoteId >= IDS_PER_FORGE) throw new RangeError(`The id ${remoteId} is out of range.`);
  return forge.number * IDS_PER_FORGE + remoteId;
}

export const forgeNumberOf = (id: number): number => Math.floor(id / IDS_PER_FORGE);
/** As `idOn`, for the forge that another id is of. */
export const idBeside = (id: number, remoteId: number): number => idOn({ number: forgeNumberOf(id) }, remoteId);
/** The forge's own number for it. */
export const remoteIdOf = (id: number): number => id % IDS_PER_FORGE;

export function fullName(repository: { owner: string; name: string }): string {
  return `${repository.owner}/${repository.name}`;
}

/** The guid of what polling may find. `key` is unique in the repository. */
export const polledGuid = ({ id }: Repository, key: string): string => `poll-${id}-${key}`;

/** Of people, owners and repositories. */
export function isSameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}
