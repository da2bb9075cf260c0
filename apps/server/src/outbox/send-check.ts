import type { Context } from '../context.js';
import { checkState } from '../messages/checks.js';
import type { CheckMessage } from '../store/index.js';

/** Makes a job's check run show how the job stands now, so that a message that has waited may have nothing to do. */
export async function sendCheck(
  { store, forges, links, startedAt }: Context,
  { id, content }: CheckMessage,
  onWrite: () => void,
): Promise<void> {
  const job = store.jobs.get(content.jobId);
  const run = store.runs.get(job.runId);
  const check = store.checks.get(job.id);
  const state = checkState(run, job, check.result, links.run(run, job));
  const writer = forges.of(run.repository).checks(run.repository);
  if (writer && state.status !== check.shown && check.shown !== 'completed') {
    // An earlier try may have taken effect though no answer came. A restore may have undone the record of any write,
    // and a push or a schedule that is met again after one bears no time of the forge's.
    const isUnsure = run.writtenAt < startedAt || (check.remoteId === null && (check.wasTried || run.branch !== null));
    const found = isUnsure ? await writer.find(check) : null;
    if (found?.isCompleted) store.checks.markShown(job.id, found.id, 'completed');
    else {
      store.checks.beginTry(job.id);
      onWrite();
      store.checks.markShown(job.id, await writer.show(check, state, found?.id ?? check.remoteId), state.status);
    }
  }
  store.messages.finish(id, Date.now());
}
