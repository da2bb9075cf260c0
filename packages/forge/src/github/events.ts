import { z } from 'zod';
import { commitIdSchema, idSchema, pushedIdSchema, timeSchema } from '../common/schemas.js';
import type { ForgeEvent, Posting } from '../events.js';
import type { ForgeKind } from '../forge.js';
import { idOn, type Repository, remoteIdOf } from '../model.js';
import { RERUN_ACTION } from './check-writer.js';
import { isBot, NO_INSTALLATION, repositorySchema, toRepository, userSchema } from './schemas.js';

type Decoder = (payload: unknown, forge: ForgeKind) => ForgeEvent[];

const envelopeSchema = z.object({
  repository: repositorySchema,
  installation: idSchema.default({ id: NO_INSTALLATION }),
});

/** For a payload that is about one repository, and has these fields. */
function decoder<Shape extends z.ZodRawShape>(
  shape: Shape,
  decode: (fields: z.infer<z.ZodObject<Shape>>, repository: Repository) => ForgeEvent[],
): Decoder {
  const schema = z.object(shape);
  return (payload, forge) => {
    const { repository, installation } = envelopeSchema.parse(payload);
    const account = { forge: forge.key, accountId: idOn(forge, installation.id) };
    return decode(schema.parse(payload), toRepository(repository, account));
  };
}

const numbered = z.object({ number: z.number() });
const text = idSchema.extend({ user: userSchema.nullable(), body: z.string().nullish(), html_url: z.string() });
const datedText = text.extend({ created_at: timeSchema });
const opening = datedText.extend(numbered.shape);

function posting(
  source: 'comment' | 'review-comment' | 'review' | 'issue' | 'pull',
  { id, user, body, html_url: url, created_at: writtenAt }: z.infer<typeof datedText>,
  repository: Repository,
  thread: Posting['thread'],
): Posting[] {
  if (!user || !body) return [];
  const author = { login: user.login, isBot: user.type === 'Bot' || isBot(user.login) };
  const isOpening = source === 'issue' || source === 'pull';
  const reactable: Posting['reactable'] = isOpening
    ? { kind: 'issue', id: thread.number }
    : source === 'review'
      ? null
      : { kind: source, id };
  return [{ kind: 'posting', key: `${source}-${id}`, repository, thread, author, body, url, writtenAt, reactable }];
}

const comment = decoder(
  { comment: datedText, issue: numbered.extend({ pull_request: z.unknown().optional() }) },
  ({ comment, issue }, repository) =>
    posting('comment', comment, repository, { number: issue.number, isPull: Boolean(issue.pull_request) }),
);

const reviewComment = decoder({ comment: datedText, pull_request: numbered }, ({ comment, pull_request }, repository) =>
  posting('review-comment', comment, repository, { ...pull_request, isPull: true }),
);

const review = decoder(
  { review: text.extend({ submitted_at: timeSchema }), pull_request: numbered },
  ({ review, pull_request }, repository) =>
    posting('review', { ...review, created_at: review.submitted_at }, repository, { ...pull_request, isPull: true }),
);

// An issue that moves to another repository is announced as opened, with its old text.
const newIssue = decoder(
  { issue: opening, changes: z.object({ old_issue: z.unknown().optional() }).optional() },
  ({ issue, changes }, repository) =>
    changes?.old_issue ? [] : posting('issue', issue, repository, { number: issue.number, isPull: false }),
);

const newPull = decoder({ pull_request: opening }, ({ pull_request: pull }, repository) =>
  posting('pull', pull, repository, { number: pull.number, isPull: true }),
);

const issueChange = decoder({ issue: numbered }, ({ issue }, repository) => [
  { kind: 'issue-change', repository, ...issue },
]);

const head = z.object({ sha: commitIdSchema, repo: idSchema.nullable() });
const changedPull = { pull_request: numbered.extend({ state: z.string(), updated_at: timeSchema, head }) };

const headMove = decoder(changedPull, ({ pull_request: { number, head, updated_at } }, repository) => [
  { kind: 'head-move', repository, pull: number, commit: head.sha, at: updated_at },
]);

const pullChange = decoder(changedPull, ({ pull_request: { number, state, head, updated_at } }, repository) => {
  const facts = { isClosed: state === 'closed', isFromFork: head.repo?.id !== remoteIdOf(repository.id) };
  return [{ kind: 'pull-change', repository, pull: number, head: head.sha, at: updated_at, ...facts }];
});

// Tags and deletions are nothing to measure.
const push = decoder(
  { ref: z.string(), before: pushedIdSchema, after: pushedIdSchema },
  ({ ref, before, after }, repository) => {
    const branch = /^refs\/heads\/(.+)/.exec(ref)?.[1];
    return branch && after ? [{ kind: 'push', repository, branch, before, after }] : [];
  },
);

const checkRerun = decoder(
  {
    sender: userSchema,
    check_run: z.object({ head_sha: commitIdSchema, external_id: z.string().nullable() }),
    requested_action: z.object({ identifier: z.string() }).optional(),
  },
  ({ sender, check_run: { head_sha: commit, external_id: marker }, requested_action }, repository) => {
    if (!marker || (requested_action && requested_action.identifier !== RERUN_ACTION)) return [];
    return [{ kind: 'rerun', repository, sender: sender.login, commit, marker }];
  },
);

const suiteRerun = decoder(
  { sender: userSchema, check_suite: z.object({ head_sha: commitIdSchema }) },
  ({ sender, check_suite }, repository) => [
    { kind: 'rerun', repository, sender: sender.login, commit: check_suite.head_sha, marker: null },
  ],
);

const installingSchema = z.object({ installation: idSchema, repositories_added: z.array(idSchema).default([]) });

const installing: Decoder = (payload, forge) => {
  const { installation, repositories_added: added } = installingSchema.parse(payload);
  const repositoryIds = added.length > 0 ? added.map(({ id }) => idOn(forge, id)) : null;
  return [{ kind: 'access-grant', accountId: idOn(forge, installation.id), repositoryIds }];
};

// Edits are absent on purpose: anyone with write access can edit anyone's text.
const DECODERS = new Map([
  ['issue_comment.created', [comment]],
  ['pull_request_review_comment.created', [reviewComment]],
  ['pull_request_review.submitted', [review]],
  ['issues.opened', [newIssue]],
  ['issues.closed', [issueChange]],
  ['issues.reopened', [issueChange]],
  ['pull_request.opened', [headMove, newPull, pullChange]],
  ['pull_request.reopened', [headMove, pullChange]],
  ['pull_request.synchronize', [headMove, pullChange]],
  ['pull_request.closed', [pullChange]],
  ['push', [push]],
  ['check_run.requested_action', [checkRerun]],
  ['check_run.rerequested', [checkRerun]],
  ['check_suite.rerequested', [suiteRerun]],
  ['installation.created', [installing]],
  ['installation.unsuspend', [installing]],
  ['installation_repositories.added', [installing]],
]);

const nameOf = (event: string, action?: string | null): string => (action ? `${event}.${action}` : event);
const actionSchema = z.object({ action: z.string().optional() });

export const isOfInterest = (event: string, action: string | null): boolean => DECODERS.has(nameOf(event, action));

export function decodeEvents(forge: ForgeKind, event: string, payload: unknown): ForgeEvent[] {
  const decoders = DECODERS.get(nameOf(event, actionSchema.parse(payload).action)) ?? [];
  return decoders.flatMap((decode) => decode(payload, forge));
}
