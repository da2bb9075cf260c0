import { z } from 'zod';
import { NO_INSTALLATION, type Reactable, type Repository, type Sighting } from './model.js';
import { commitIdSchema, repositorySchema, timeSchema, userSchema } from './schemas.js';
import {
  decodeCheckRerun,
  decodeInstalling,
  decodePullChange,
  decodePush,
  decodeSuiteRerun,
  type Installing,
  type PullChange,
  type Push,
  type RerunRequest,
} from './trigger-events.js';

/** Someone wrote a new text in a thread: a comment, a review, or the opening of an issue or pull request. */
export interface Posting {
  kind: 'posting';
  /** The same in every delivery about this text. */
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

export type GitHubEvent = Posting | IssueChange | HeadMove | PullChange | Push | RerunRequest | Installing;

const envelopeSchema = z
  .object({ repository: repositorySchema, installation: z.object({ id: z.number() }).default({ id: NO_INSTALLATION }) })
  .transform(({ repository, installation }): Repository => ({ ...repository, installationId: installation.id }));

const textSchema = z.object({
  id: z.number(),
  user: userSchema.nullable(),
  body: z.string().nullish(),
  html_url: z.string(),
});
const datedTextSchema = textSchema.extend({ created_at: timeSchema });
const numberedSchema = z.object({ number: z.number() });

type Decoder = (payload: unknown, repository: Repository) => GitHubEvent[];

function posting(
  source: string,
  { id, user, body, html_url }: z.infer<typeof textSchema>,
  rest: Pick<Posting, 'repository' | 'thread' | 'writtenAt' | 'reactable'>,
): Posting[] {
  if (!user || !body) return [];
  const author = { login: user.login, isBot: user.type === 'Bot' || user.login.endsWith('[bot]') };
  return [{ kind: 'posting', key: `${source}-${id}`, author, body, url: html_url, ...rest }];
}

const issueCommentSchema = z.object({
  comment: datedTextSchema,
  issue: numberedSchema.extend({ pull_request: z.unknown().optional() }),
});

function decodeComment(payload: unknown, repository: Repository): GitHubEvent[] {
  const { comment, issue } = issueCommentSchema.parse(payload);
  return posting('comment', comment, {
    repository,
    thread: { number: issue.number, isPull: Boolean(issue.pull_request) },
    writtenAt: comment.created_at,
    reactable: { kind: 'comment', id: comment.id },
  });
}

const reviewCommentSchema = z.object({ comment: datedTextSchema, pull_request: numberedSchema });

function decodeReviewComment(payload: unknown, repository: Repository): GitHubEvent[] {
  const { comment, pull_request } = reviewCommentSchema.parse(payload);
  return posting('review-comment', comment, {
    repository,
    thread: { number: pull_request.number, isPull: true },
    writtenAt: comment.created_at,
    reactable: { kind: 'review-comment', id: comment.id },
  });
}

const reviewSchema = z.object({
  review: textSchema.extend({ submitted_at: timeSchema }),
  pull_request: numberedSchema,
});

function decodeReview(payload: unknown, repository: Repository): GitHubEvent[] {
  const { review, pull_request } = reviewSchema.parse(payload);
  return posting('review', review, {
    repository,
    thread: { number: pull_request.number, isPull: true },
    writtenAt: review.submitted_at,
    reactable: null,
  });
}

const openingSchema = datedTextSchema.extend(numberedSchema.shape);

function opening(text: z.infer<typeof openingSchema>, isPull: boolean, repository: Repository): Posting[] {
  return posting(isPull ? 'pull' : 'issue', text, {
    repository,
    thread: { number: text.number, isPull },
    writtenAt: text.created_at,
    reactable: { kind: 'issue', id: text.number },
  });
}

const issueSchema = z.object({
  issue: openingSchema,
  changes: z.object({ old_issue: z.unknown().optional() }).optional(),
});

function decodeNewIssue(payload: unknown, repository: Repository): GitHubEvent[] {
  const { issue, changes } = issueSchema.parse(payload);
  // An issue that moves to another repository is announced as opened, with its old text.
  return changes?.old_issue ? [] : opening(issue, false, repository);
}

function decodeIssueChange(payload: unknown, repository: Repository): GitHubEvent[] {
  return [
    { kind: 'issue-change', repository, number: z.object({ issue: numberedSchema }).parse(payload).issue.number },
  ];
}

const headMoveSchema = z.object({
  pull_request: numberedSchema.extend({ updated_at: timeSchema, head: z.object({ sha: commitIdSchema }) }),
});

function decodeHeadMove(payload: unknown, repository: Repository): GitHubEvent[] {
  const { number, head, updated_at } = headMoveSchema.parse(payload).pull_request;
  return [{ kind: 'head-move', repository, pull: number, commit: head.sha, at: updated_at }];
}

const newPullSchema = z.object({ pull_request: openingSchema });

function decodeNewPull(payload: unknown, repository: Repository): GitHubEvent[] {
  const { pull_request } = newPullSchema.parse(payload);
  return opening(pull_request, true, repository);
}

/** For a payload that is about one repository. */
function inRepository(...decoders: Decoder[]): (payload: unknown) => GitHubEvent[] {
  return (payload) => decoders.flatMap((decode) => decode(payload, envelopeSchema.parse(payload)));
}

// Edits are absent on purpose: anyone with write access can edit anyone's text.
const DECODERS = new Map([
  ['issue_comment.created', inRepository(decodeComment)],
  ['pull_request_review_comment.created', inRepository(decodeReviewComment)],
  ['pull_request_review.submitted', inRepository(decodeReview)],
  ['issues.opened', inRepository(decodeNewIssue)],
  ['issues.closed', inRepository(decodeIssueChange)],
  ['issues.reopened', inRepository(decodeIssueChange)],
  ['pull_request.opened', inRepository(decodeHeadMove, decodeNewPull, decodePullChange)],
  ['pull_request.reopened', inRepository(decodeHeadMove, decodePullChange)],
  ['pull_request.synchronize', inRepository(decodeHeadMove, decodePullChange)],
  ['pull_request.closed', inRepository(decodePullChange)],
  ['push', inRepository(decodePush)],
  ['check_run.requested_action', inRepository(decodeCheckRerun)],
  ['check_run.rerequested', inRepository(decodeCheckRerun)],
  ['check_suite.rerequested', inRepository(decodeSuiteRerun)],
  ['installation.created', decodeInstalling],
  ['installation.unsuspend', decodeInstalling],
  ['installation_repositories.added', decodeInstalling],
]);

function nameOf(event: string, action: string | null | undefined): string {
  return action ? `${event}.${action}` : event;
}

export function isOfInterest(event: string, action: string | null): boolean {
  return DECODERS.has(nameOf(event, action));
}

const actionSchema = z.object({ action: z.string().optional() });

/** What a delivery tells us, which may be nothing. Throws when a payload of interest has the wrong shape. */
export function decodeEvents(event: string, payload: unknown): GitHubEvent[] {
  return DECODERS.get(nameOf(event, actionSchema.parse(payload).action))?.(payload) ?? [];
}
