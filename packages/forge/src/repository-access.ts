import type * as model from './model.js';
import type { Commit, PullRequest, Repository, Written } from './model.js';

/** Null means that the forge has no such thing. Any other failure throws a `ForgeError`. */
export interface RepositoryReader {
  readonly repository: Repository;
  /** Counts every grant: direct, through a team, and through the organisation. */
  canWrite(login: string): Promise<boolean>;
  /** For a team of the repository's owner. An invitation is not a membership. */
  isInTeam(team: string, login: string): Promise<boolean>;
  /** Nobody is in a team that doesn't exist, so a misspelt one shows only here. */
  hasTeam(team: string): Promise<boolean>;
  pull(number: number): Promise<PullRequest | null>;
  /** Oldest first. Of very many, only the first. */
  pullCommits(number: number): Promise<Commit[]>;
  /** The base branch's tip just after the pull request was merged. */
  mergedAs(number: number): Promise<string | null>;
  /** The merged pull request that brought a commit in. */
  pullOf(commit: string): Promise<PullRequest | null>;
  /**
   * The last push to a pull request's branch, as the forge logged it. Null when that log is out of reach. Its time is
   * Infinity where the log has a gap, and nothing else may stand in for it.
   */
  lastPush(pull: PullRequest): Promise<model.Sighting | null>;
  /** `ref` is a branch, a tag, or a commit id that may be abbreviated. */
  commit(ref: string): Promise<Commit | null>;
  /** Never a tag of the same name. */
  tip(branch: string): Promise<Commit | null>;
  /** A commit and its first parents, newest first. */
  firstParents(commit: string): AsyncIterable<Commit>;
  /** Null too when the two share no history. */
  compare(base: string, head: string): Promise<model.Comparison | null>;
  mergeBase(base: string, head: string): Promise<string | null>;
  /** What differs between the merge base and the head, a renamed file by both names. Null when that is too much to list. */
  changedPaths(base: string, head: string): Promise<string[] | null>;
  files(commit: string): Promise<model.FileList>;
  /** By default, of the default branch. `unreadable` is a folder, a link, or a file too large for the forge to show. */
  file(path: string, ref?: string): Promise<{ text: string } | 'unreadable' | null>;
  /** Any repository that this one's account can see, as it is now: a public one, or one of its own. */
  lookUp(owner: string, name: string): Promise<RepositoryReader | null>;
}

/** What the bot writes in issues and pull requests. A write that may have taken effect is never repeated here. */
export interface ThreadWriter {
  react(to: model.Reactable, reaction: model.Reaction): Promise<void>;
  createComment(thread: number, body: string): Promise<Written>;
  editComment(id: number, body: string): Promise<void>;
  /** The bot's own comment that ends in the marker. Anywhere else in a text, a marker may be a quotation. */
  findComment(thread: number, marker: string, since: number): Promise<Written | null>;
  createIssue(text: model.IssueText): Promise<Written>;
  findIssue(marker: string, since: number): Promise<Written | null>;
  /** As it is now, since people may have changed it. */
  readIssue(number: number): Promise<{ title: string; isOpen: boolean }>;
  /** The labels are added to those that it has. */
  editIssue(number: number, text: model.IssueText): Promise<void>;
  closeIssue(number: number): Promise<void>;
}

/** A job's standing on its commit, as a check run or as a commit status. Of several with one name, the last shows. */
export interface CheckWriter {
  /** `id` is what an earlier call or `find` gave, or null for a new check. */
  show(check: model.CheckIdentity, state: model.CheckState, id: number | null): Promise<number>;
  /** For when it is unknown whether a write took effect. */
  find(check: model.CheckIdentity): Promise<{ id: number; isCompleted: boolean } | null>;
}
