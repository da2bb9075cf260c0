import { askAgain, hidden, markerOf, mayCommand, nothingToRerun, Refusal, type Repeated } from '@perfbot/bot';
import { type Command, emptyCommand, type ParseOptions, parseComment } from '@perfbot/command';
import type { Posting } from '@perfbot/forge';
import type { ThreadComment, WorkflowClient } from '@perfbot/forge/github';

/** With a command's address, the cause of the reply that announces its run. */
export const STARTED = 'started';

/** What `rerun` repeats. With no database, the thread is the record: a command counts where the bot has announced its run. */
export async function lastCommand(client: WorkflowClient, posting: Posting, options: ParseOptions): Promise<Repeated> {
  const comments: ThreadComment[] = [];
  for await (const comment of client.comments(posting.thread.number)) comments.push(comment);
  const replies = comments.filter(({ isOwn }) => isOwn).map(({ body }) => body.trimEnd());
  const earlier = comments.slice(
    0,
    Math.max(
      0,
      comments.findIndex(({ url }) => url === posting.url),
    ),
  );
  const started = earlier.filter(({ url }) => {
    const marker = hidden(markerOf(url, STARTED));
    return replies.some((reply) => reply.endsWith(marker));
  });

  const reruns: { command: Command; url: string }[] = [];
  const since = (first: Repeated): Repeated =>
    reruns.reduceRight((last: Repeated, { command, url }) => askAgain(last, command, url), first);
  for (const { body, url, author, wasEdited } of started.toReversed()) {
    // All workflows write as one account, so another could have been led to repeat a stranger's marker.
    if (author === null || !(await mayCommand({}, client.reader, author)))
      throw new Refusal(
        `Nothing was run: the author of [the command to repeat](${url}) can't give me commands. Post it as a new comment.`,
      );
    const parsed = parseComment(body, options);
    if (wasEdited || parsed.kind !== 'command')
      throw new Refusal(
        `Nothing was run: [the command to repeat](${url}) has changed since it ran. Post it as a new comment.`,
      );
    if (parsed.command.action !== 'rerun') return since({ command: parsed.command, url });
    reruns.push({ command: parsed.command, url });
  }
  // The pull request's own run is repeated by the default suites.
  if (posting.thread.isPull) return since({ command: emptyCommand(), url: null });
  throw new Refusal(nothingToRerun(options.name ?? 'perfbot'));
}
