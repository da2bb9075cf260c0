// A stored payload is a webhook's, with the repository as the API confirmed it in place of what the webhook said.
import { z } from 'zod';
import { pushedIdSchema } from '../common/schemas.js';
import type { ForgeEvent, Posting } from '../events.js';
import type { Repository } from '../model.js';
import { isFromFork, issueSchema, pullSchema, type Text, textSchema, timeOf } from './schemas.js';

/** Accounts that nobody owns. */
export const isBot = (login: string): boolean => /^((gitea|forgejo)-actions|ghost)$/i.test(login);

/** These are unique in a repository. Comments of all kinds, and reviews' own texts, are numbered together. */
export const commentKey = ({ id }: { id: number }): string => `comment-${id}`;
export const openingKey = ({ number }: { number: number }): string => `opening-${number}`;

const threadSchema = issueSchema.pick({ number: true, pull_request: true });
export type Thread = z.infer<typeof threadSchema>;

const payloadSchema = z.object({ action: z.string().optional(), repository: z.custom<Repository>() });
const commentedSchema = z.object({ comment: textSchema, issue: threadSchema });
const issueEventSchema = z.object({ issue: issueSchema });
const pullEventSchema = z.object({ pull_request: pullSchema });
const pushSchema = z.object({ ref: z.string(), before: pushedIdSchema, after: pushedIdSchema });

function posting(repository: Repository, thread: Posting['thread'], text: Text, isOpening: boolean): Posting[] {
  const { id, user, body, html_url: url } = text;
  if (!user || !body || text.original_author) return [];
  const key = `${repository.id} ${isOpening ? openingKey(thread) : commentKey(text)}`;
  const author = { login: user.login, isBot: user.id <= 0 };
  const reactable = isOpening ? ({ kind: 'issue', id: thread.number } as const) : ({ kind: 'comment', id } as const);
  return [
    { kind: 'posting', key, repository, thread, author, body, url, writtenAt: timeOf(text.created_at), reactable },
  ];
}

function ofPull(repository: Repository, action: string, { pull_request: pull }: z.infer<typeof pullEventSchema>) {
  const { number, head, state } = pull;
  const at = timeOf(pull.updated_at);
  const events: ForgeEvent[] = [];
  if (head.sha && action !== 'closed')
    events.push({ kind: 'head-move', repository, pull: number, commit: head.sha, at });
  if (action === 'opened') events.push(...posting(repository, { number, isPull: true }, pull, true));
  const facts = { isClosed: state === 'closed', isFromFork: isFromFork(pull) };
  if (head.sha) events.push({ kind: 'pull-change', repository, pull: number, head: head.sha, at, ...facts });
  return events;
}

/** Edits are absent on purpose: whoever may write issues can edit anyone's text. */
export function decodeEvents(event: string, payload: unknown): ForgeEvent[] {
  const { action, repository } = payloadSchema.parse(payload);
  switch (action ? `${event}.${action}` : event) {
    case 'issue_comment.created': {
      const { comment, issue } = commentedSchema.parse(payload);
      return posting(repository, { number: issue.number, isPull: Boolean(issue.pull_request) }, comment, false);
    }
    case 'issues.opened': {
      const { issue } = issueEventSchema.parse(payload);
      return posting(repository, { number: issue.number, isPull: false }, issue, true);
    }
    case 'issues.closed':
    case 'issues.reopened':
      return [{ kind: 'issue-change', repository, number: issueEventSchema.parse(payload).issue.number }];
    case 'pull_request.opened':
    case 'pull_request.reopened':
    case 'pull_request.synchronized':
    case 'pull_request.closed':
      return ofPull(repository, action ?? '', pullEventSchema.parse(payload));
    case 'push': {
      const { ref, before, after } = pushSchema.parse(payload);
      const branch = /^refs\/heads\/(.+)/.exec(ref)?.[1];
      // The button that tests a webhook sends a push from a commit to itself.
      return branch && after && after !== before ? [{ kind: 'push', repository, branch, before, after }] : [];
    }
    default:
      return [];
  }
}
