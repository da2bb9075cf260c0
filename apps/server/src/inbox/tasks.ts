import { hasMarker } from '@perfbot/bot';
import type { Forge, ForgeEvent } from '@perfbot/forge';
import { answerPosting, apologiseFor } from '../commands/answer-posting.js';
import type { Context } from '../context.js';
import { followIssue } from '../history/issues/report-finding.js';
import { followPull } from '../triggers/follow-pull.js';
import { followPush } from '../triggers/follow-push.js';
import { repeatChecks } from '../triggers/repeat-checks.js';
import { scanAccount } from '../triggers/schedule-scan.js';

/** What an event leaves to be done with the forge's help. Doing it twice has the effect of doing it once. */
export interface Task {
  /** Tasks of one lane are done one at a time. */
  lane: string;
  run(): Promise<void>;
  giveUp?(error: unknown): Promise<void>;
}

/** Notes at once what later deliveries may depend on, and returns the rest. */
export function taskOf(context: Context, forge: Forge, event: ForgeEvent, receivedAt: number): Task | null {
  if (event.kind === 'access-grant') {
    return { lane: `account ${event.accountId}`, run: () => scanAccount(context, forge, event) };
  }
  const { repository } = event;
  if (event.kind === 'posting') {
    if (hasMarker(event.body)) return null;
    return {
      lane: `${repository.id}#${event.thread.number}`,
      run: () => answerPosting(context, event, receivedAt),
      giveUp: (error) => apologiseFor(context, event, receivedAt, error),
    };
  }
  if (!context.forges.serves(repository)) return null;
  switch (event.kind) {
    case 'head-move':
      context.store.threads.addHeadSighting(repository.id, event.pull, event);
      return null;
    case 'pull-change':
      return { lane: `${repository.id}#${event.pull}`, run: () => followPull(context, event) };
    case 'issue-change':
      return { lane: `${repository.id}#${event.number}`, run: () => followIssue(context, event) };
    case 'push':
      if (event.branch === repository.defaultBranch) context.configs.forget(repository);
      return { lane: `${repository.id} branch ${event.branch}`, run: () => followPush(context, event, receivedAt) };
    case 'rerun':
      return { lane: `${repository.id} checks`, run: () => repeatChecks(context, event) };
  }
}
