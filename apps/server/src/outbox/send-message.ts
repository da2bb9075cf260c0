import { hidden, TITLE_PREFIX, withMarker } from '@perfbot/bot';
import type { Written } from '@perfbot/forge';
import type { Context } from '../context.js';
import { culpritLink } from '../messages/issue-updates.js';
import { statusText } from '../messages/status.js';
import { trackingLink } from '../messages/tracking.js';
import type { ThreadMessage } from '../store/index.js';

/** How far the forge's clock may be behind ours. */
const CLOCK_SLACK_MS = 3600_000;

/** Sends one message and records that it went. `onWrite` is called when it takes a write to do so. */
export async function sendMessage(context: Context, message: ThreadMessage, onWrite: () => void): Promise<void> {
  const { store, forges } = context;
  const { id, content, marker } = message;
  const thread = store.threads.get(message.threadId);
  const writer = forges.writer(thread.repository);
  const since = message.causedAt - CLOCK_SLACK_MS;
  // An earlier try may have taken effect though no answer came. And what came about before this server started may
  // have been answered from a later state of the database, which a restore has undone.
  const mayExist = message.tries > 0 || message.causedAt < context.startedAt;

  const begin = (): void => {
    store.messages.beginTry(id);
    onWrite();
  };
  let wasFound = false;
  const createOnce = async (find: () => Promise<Written | null>, create: () => Promise<Written>): Promise<Written> => {
    const found = mayExist ? await find() : null;
    wasFound = found !== null;
    if (found) return found;
    begin();
    return create();
  };
  const comment = (text: string): Promise<Written> => {
    const { number } = thread;
    if (number === null) throw new Error('The tracking issue has not been opened.');
    return createOnce(
      () => writer.findComment(number, hidden(marker), since),
      () => writer.createComment(number, withMarker(text, marker)),
    );
  };

  switch (content.kind) {
    case 'reaction':
      begin();
      await writer.react(content.to, content.reaction);
      break;
    case 'comment':
      await comment(content.body);
      break;
    case 'link':
      await comment(trackingLink(store.threads.get(content.trackingThreadId), content.requester));
      break;
    case 'culprit':
      await comment(culpritLink(store.findings.get(content.findingId)));
      break;
    case 'follow-up': {
      const { number } = thread;
      const issue = number === null ? null : await writer.readIssue(number);
      if (number === null || !issue?.isOpen) break;
      const { revised } = content;
      if (revised) {
        onWrite();
        // A title that a person has chosen stays.
        await writer.editIssue(
          number,
          issue.title.startsWith(TITLE_PREFIX) ? revised : { ...revised, title: issue.title },
        );
      }
      await comment(content.body);
      if (!content.closes) break;
      onWrite();
      await writer.closeIssue(number);
      break;
    }
    case 'issue': {
      const issue = await createOnce(
        () => writer.findIssue(hidden(marker), since),
        () => writer.createIssue({ ...content, body: withMarker(content.body, marker) }),
      );
      store.threads.markOpened(thread.id, issue.id, issue.url);
      // Links to it may be waiting with another account's writer.
      context.changed();
      break;
    }
    case 'status': {
      const { text } = currentStatus(context, content.runId);
      const { id: commentId } = await comment(text);
      // A comment that was found shows an earlier text.
      keepCurrent(context, id, { runId: content.runId, commentId, shown: wasFound ? '' : text });
      return;
    }
    case 'edit': {
      const { text } = currentStatus(context, content.runId);
      if (text !== content.shown || message.tries > 0) {
        begin();
        await writer.editComment(content.commentId, withMarker(text, marker));
      }
      keepCurrent(context, id, { ...content, shown: text });
      return;
    }
  }
  store.messages.finish(id, Date.now());
}

function currentStatus(context: Context, runId: number): { text: string; isFinal: boolean } {
  const { store, forecaster, links, settings } = context;
  const jobs = store.jobs.ofRun(runId);
  return {
    text: statusText(store.runs.get(runId), jobs, forecaster.current(jobs), links, settings),
    isFinal: jobs.every((job) => job.endedAt !== null),
  };
}

/** However much happens between two looks at a status comment, it takes one edit. */
function keepCurrent(context: Context, id: number, edit: { runId: number; commentId: number; shown: string }): void {
  const { store, settings } = context;
  const now = Date.now();
  const { text, isFinal } = currentStatus(context, edit.runId);
  if (isFinal && text === edit.shown) store.messages.finish(id, now);
  else store.messages.continueAs(id, { ...edit, kind: 'edit' }, isFinal ? now : now + settings.statusSeconds * 1000);
}
